/** Blocking WebSocket connections: TLS, credentials, endpoint ranking and backoff. */
@NullMarked
package io.qwp.client.transport;

import org.jspecify.annotations.NullMarked;
