package io.qwp.client.table.write.internal.spec;

import io.qwp.client.error.QwpException;
import io.qwp.client.table.write.BadRowPolicy;
import org.jspecify.annotations.Nullable;

/** A row cannot be stored, and the policy is {@link BadRowPolicy#FAIL}. */
public final class BadRowException extends QwpException {
  private static final long serialVersionUID = 1L;

  public BadRowException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
