/** What a scan reads, and the SQL for it: relations, filters, projections and time ranges. */
@NullMarked
package io.qwp.client.table.scan.internal.query;

import org.jspecify.annotations.NullMarked;
