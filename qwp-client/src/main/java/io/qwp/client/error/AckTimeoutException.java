package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/**
 * The server did not acknowledge in time. The frames may still be stored later, and the sender
 * stays usable.
 */
public class AckTimeoutException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. The cause, if there is one, is the last failure to deliver. */
  public AckTimeoutException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
