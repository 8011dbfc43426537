package io.qwp.client.table.schema.internal;

import io.qwp.client.error.QwpException;

/** A table exists, but for now cannot give a complete answer: it is suspended or lags its WAL. */
public final class TableUnavailableException extends QwpException {
  private static final long serialVersionUID = 1L;

  public TableUnavailableException(String message) {
    super(message);
  }

  @Override
  public boolean isRetryable() {
    return true;
  }
}
