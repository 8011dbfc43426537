/** Checks a row's values, converts them to the column types and encodes them into frames. */
@NullMarked
package io.qwp.client.table.write.internal.encode;

import org.jspecify.annotations.NullMarked;
