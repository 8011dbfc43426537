/** The mechanisms of table writes. Not public API. */
@NullMarked
package io.qwp.client.table.write.internal;

import org.jspecify.annotations.NullMarked;
