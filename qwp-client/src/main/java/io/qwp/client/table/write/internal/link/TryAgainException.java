package io.qwp.client.table.write.internal.link;

import io.qwp.client.error.QwpException;

/** The commit's view of the database is out of date, so it must be retried from the start. */
public final class TryAgainException extends QwpException {
  private static final long serialVersionUID = 1L;

  public TryAgainException(String reason) {
    super(reason);
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
