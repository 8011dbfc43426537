/** Transaction logs: the files that keep frames until they are committed. */
@NullMarked
package io.qwp.client.table.write.internal.log;

import org.jspecify.annotations.NullMarked;
