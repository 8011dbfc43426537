/** The primitives that both directions of QWP share. */
@NullMarked
package io.qwp.server.wire;

import org.jspecify.annotations.NullMarked;
