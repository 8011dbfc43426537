package io.qwp.client.transport;

import io.qwp.client.config.Endpoint;
import io.qwp.client.error.QwpException;
import java.util.Optional;

/**
 * A change in the connection of a sender or a query client.
 *
 * @param endpoint the endpoint that was reached or lost; a failed attempt names them in its cause
 */
public record ConnectionEvent(
    Kind kind, Optional<Endpoint> endpoint, Optional<QwpException> cause) {
  /** What happened. */
  public enum Kind {
    /** The first connection was made. */
    CONNECTED,
    /** The connection was lost, or given up after a rejection. */
    DISCONNECTED,
    /** Every endpoint was tried once, and none could be used. */
    ATTEMPT_FAILED,
    /** A new connection was made to the same endpoint. */
    RECONNECTED,
    /** A new connection was made to another endpoint. */
    FAILED_OVER
  }
}
