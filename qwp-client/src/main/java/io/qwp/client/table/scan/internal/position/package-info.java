/** The checkpointed state of a read, and its stored form. */
@NullMarked
package io.qwp.client.table.scan.internal.position;

import org.jspecify.annotations.NullMarked;
