package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** Bytes that are not valid QWP: cut short, malformed, or past a limit of the format. */
public class ProtocolException extends QwpException {
  private static final long serialVersionUID = 1L;

  public ProtocolException(String message) {
    super(message);
  }

  public ProtocolException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
