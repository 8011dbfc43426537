package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** A sender could not take or deliver rows, for a reason other than the server's refusal. */
public class SenderException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** What happened. */
  public enum Reason {
    /** The sender, or its lease, is closed. */
    CLOSED,
    /** Closing ended with frames that the server had not acknowledged. */
    CLOSE_TIMEOUT,
    /** The replay buffer stayed full until the append deadline. The rows are still staged. */
    APPEND_TIMEOUT,
    /** The frame belongs to a recovered transaction that was never committed. */
    ABANDONED,
    /** An outage outlasted the configured attempts or duration. */
    RECONNECT_EXHAUSTED,
    /** One frame kept failing, so it was given up on. */
    POISON_FRAME,
    /** A transaction was discarded on a server without rollback, which ends the sender. */
    TRANSACTION_ABORTED
  }

  private final Reason reason;

  public SenderException(Reason reason, String message) {
    this(reason, message, null);
  }

  public SenderException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  @Override
  public boolean isRetryable() {
    return reason == Reason.APPEND_TIMEOUT;
  }
}
