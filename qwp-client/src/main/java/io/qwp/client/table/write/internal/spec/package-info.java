/** The settings of a write and the shape of its rows, which are checked before the job starts. */
@NullMarked
package io.qwp.client.table.write.internal.spec;

import org.jspecify.annotations.NullMarked;
