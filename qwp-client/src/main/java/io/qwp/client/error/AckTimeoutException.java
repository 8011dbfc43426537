package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** The server did not answer in time. The frames may yet be stored, and a sender stays usable. */
public class AckTimeoutException extends QwpException {
  private static final long serialVersionUID = 1L;

  public AckTimeoutException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
