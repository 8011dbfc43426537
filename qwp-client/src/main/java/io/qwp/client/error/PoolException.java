package io.qwp.client.error;

/**
 * A pool could not lend a connection, or a borrowed one was used after it was returned. A failure
 * to connect is a {@link ConnectFailedException} instead.
 */
public class PoolException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Why the pool refused the call. */
  public enum Reason {
    /** Every connection stayed borrowed for {@code acquire_timeout_ms}. */
    EXHAUSTED,
    /** The client is closed, or the lease was returned. */
    CLOSED
  }

  private final Reason reason;

  /** Creates the exception for a borrow that failed. */
  public PoolException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns whether the pool was exhausted or closed. */
  public Reason reason() {
    return reason;
  }

  @Override
  public boolean isRetryable() {
    return reason == Reason.EXHAUSTED;
  }
}
