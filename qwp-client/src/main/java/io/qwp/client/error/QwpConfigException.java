package io.qwp.client.error;

import org.jspecify.annotations.Nullable;

/** A connect string or a setting that cannot be used. Retrying never helps. */
public class QwpConfigException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. The message must not contain a credential. */
  public QwpConfigException(String message) {
    super(message);
  }

  /** Creates the exception with a cause. Neither may contain a credential. */
  public QwpConfigException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
