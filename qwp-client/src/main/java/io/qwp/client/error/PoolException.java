package io.qwp.client.error;

/** A pool could not lend, or a lease was used after its return. A failed connect is not one. */
public class PoolException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** What stood in the way. */
  public enum Reason {
    /** Every connection stayed borrowed for {@code acquire_timeout_ms}. */
    EXHAUSTED,
    /** The client is closed, or the lease was returned. */
    CLOSED
  }

  private final Reason reason;

  public PoolException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  @Override
  public boolean isRetryable() {
    return reason == Reason.EXHAUSTED;
  }
}
