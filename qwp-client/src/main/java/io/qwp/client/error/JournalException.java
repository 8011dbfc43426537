package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** A failure of the store-and-forward journal. */
public class JournalException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** What went wrong. */
  public enum Reason {
    /** Another sender, in this process or another, owns the slot. */
    LOCKED(true),
    /** The slot's lock file was deleted or replaced, so another sender could own the slot. */
    LOCK_LOST(false),
    /** The disk refused an operation. Nothing that was accepted is lost. */
    DISK(true),
    /** The journal's files are damaged beyond repair. */
    CORRUPT(false),
    /** The journal was written in a format that this client does not know. */
    UNSUPPORTED_VERSION(false),
    /** There is no room, and the journal is set not to wait. */
    FULL(true),
    /** The journal was full, and no space became free within the append deadline. */
    APPEND_TIMEOUT(true),
    /** One frame is larger than a segment. */
    FRAME_TOO_LARGE(false),
    /** A batch would not fit even if the journal were empty. */
    BATCH_TOO_LARGE(false),
    /** The journal is closed. */
    CLOSED(false);

    private final boolean retryable;

    Reason(boolean retryable) {
      this.retryable = retryable;
    }
  }

  private final Reason reason;

  /** Creates the exception with no cause. */
  public JournalException(Reason reason, String message) {
    this(reason, message, null);
  }

  /** Creates the exception with a cause, which is usually an {@link java.io.IOException}. */
  public JournalException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** Returns what went wrong with the journal. */
  public Reason reason() {
    return reason;
  }

  @Override
  public boolean isRetryable() {
    return reason.retryable;
  }
}
