package io.qwp.client.table.write.internal;

import io.qwp.client.error.QwpException;

/** What a commit knew of the database is out of date, so it starts over with a fresh look. */
final class TryAgainException extends QwpException {
  private static final long serialVersionUID = 1L;

  TryAgainException(String reason) {
    super(reason);
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
