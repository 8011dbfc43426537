/** Sockets, TLS, HTTP and WebSocket framing. */
@NullMarked
package io.qwp.server.net;

import org.jspecify.annotations.NullMarked;
