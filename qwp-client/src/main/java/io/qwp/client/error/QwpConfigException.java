package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** A connect string or a setting that cannot be used. Retrying never helps. */
public class QwpConfigException extends QwpException {
  private static final long serialVersionUID = 1L;

  public QwpConfigException(String message) {
    super(message);
  }

  public QwpConfigException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
