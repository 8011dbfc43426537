/**
 * The commit protocol: stores the rows of each log once, and resolves commits whose outcome is
 * unknown.
 */
@NullMarked
package io.qwp.client.table.write.internal.commit;

import org.jspecify.annotations.NullMarked;
