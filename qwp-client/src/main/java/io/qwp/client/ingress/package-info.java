/** Writing over a WebSocket: connections, replay, acknowledgements and transactions. */
@NullMarked
package io.qwp.client.ingress;

import org.jspecify.annotations.NullMarked;
