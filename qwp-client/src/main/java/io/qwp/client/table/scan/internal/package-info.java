/** Plans a read: resolves its settings, divides it into splits and opens a cursor for each. */
@NullMarked
package io.qwp.client.table.scan.internal;

import org.jspecify.annotations.NullMarked;
