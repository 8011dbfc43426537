/** Writes an engine's rows to tables, so that every commit can be repeated safely. */
@NullMarked
package io.qwp.client.table.write;

import org.jspecify.annotations.NullMarked;
