/** Follows a table: finds the time ranges that have changed, and delivers their new rows once. */
@NullMarked
package io.qwp.client.table.scan.internal.follow;

import org.jspecify.annotations.NullMarked;
