/** Reads of a table or query that split by time, resume exactly, and follow new rows. */
@NullMarked
package io.qwp.client.table.scan;

import org.jspecify.annotations.NullMarked;
