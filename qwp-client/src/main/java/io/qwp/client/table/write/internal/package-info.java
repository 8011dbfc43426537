/** The writers and the committer that an engine's sink drives. Each role has a subpackage. */
@NullMarked
package io.qwp.client.table.write.internal;

import org.jspecify.annotations.NullMarked;
