/** Cuts rows into frames that fit a size limit, and reads the rows of encoded frames back. */
@NullMarked
package io.qwp.client.codec.internal.frames;

import org.jspecify.annotations.NullMarked;
