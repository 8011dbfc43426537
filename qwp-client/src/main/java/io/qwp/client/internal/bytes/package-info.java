/** Reads and writes the primitive values of the wire format in byte arrays. */
@NullMarked
package io.qwp.client.internal.bytes;

import org.jspecify.annotations.NullMarked;
