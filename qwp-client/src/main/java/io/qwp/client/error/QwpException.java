package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** The root of the client's failures. A message names the cause, and never a credential. */
public class QwpException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public QwpException(String message) {
    super(message);
  }

  public QwpException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Whether the same call may succeed later or on another endpoint. */
  public boolean isRetryable() {
    return false;
  }
}
