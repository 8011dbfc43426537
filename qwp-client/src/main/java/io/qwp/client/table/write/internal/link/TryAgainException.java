package io.qwp.client.table.write.internal.link;

import io.qwp.client.error.QwpException;

/** What a commit knew of the database is out of date, so it starts over with a fresh look. */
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
