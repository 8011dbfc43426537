/** Writes an engine's rows to tables, each row once. */
@NullMarked
package io.qwp.client.table.write;

import org.jspecify.annotations.NullMarked;
