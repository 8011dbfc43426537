/** WebSocket connections, with TLS, proxies, authentication and the choice of endpoint. */
@NullMarked
package io.qwp.client.transport;

import org.jspecify.annotations.NullMarked;
