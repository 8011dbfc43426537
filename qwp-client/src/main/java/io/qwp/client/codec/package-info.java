/** QWP's messages as bytes, in both directions, with no I/O and no threads. */
@NullMarked
package io.qwp.client.codec;

import org.jspecify.annotations.NullMarked;
