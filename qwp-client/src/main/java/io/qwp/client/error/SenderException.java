package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** A sender could not accept or deliver rows, for a reason other than a rejection by the server. */
public class SenderException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** What happened. */
  public enum Reason {
    /** The sender, or its lease, is closed. */
    CLOSED,
    /** The close timeout passed before the server had acknowledged every frame. */
    CLOSE_TIMEOUT,
    /** The replay buffer stayed full until the append deadline. The rows are still staged. */
    APPEND_TIMEOUT,
    /** The frame belongs to a recovered transaction that was never committed. */
    ABANDONED,
    /** An outage outlasted the configured attempts or duration. */
    RECONNECT_EXHAUSTED,
    /** One frame failed repeatedly, so the sender gave up. */
    POISON_FRAME,
    /**
     * A transaction had to be discarded on a server that has no rollback. The sender cannot be used
     * again.
     */
    TRANSACTION_ABORTED
  }

  private final Reason reason;

  /** Creates the exception with no cause. */
  public SenderException(Reason reason, String message) {
    this(reason, message, null);
  }

  /** Creates the exception with the failure that stopped the sender, or made it wait. */
  public SenderException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** Returns why the sender could not do what was asked. */
  public Reason reason() {
    return reason;
  }

  @Override
  public boolean isRetryable() {
    return reason == Reason.APPEND_TIMEOUT;
  }
}
