package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** A message is not valid QWP: it is truncated or malformed, or exceeds a limit of the format. */
public class ProtocolException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception with a message that says what was expected and what came. */
  public ProtocolException(String message) {
    super(message);
  }

  /** Creates the exception with the failure that revealed the violation. */
  public ProtocolException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
