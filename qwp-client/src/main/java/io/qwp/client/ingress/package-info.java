/**
 * Sends frames over a WebSocket: sessions, connections, replay, and the events and metrics of
 * delivery.
 */
@NullMarked
package io.qwp.client.ingress;

import org.jspecify.annotations.NullMarked;
