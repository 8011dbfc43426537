package io.qwp.client.table.schema.internal;

import io.qwp.client.error.QwpException;

/**
 * A table exists, but cannot give a complete answer at the moment: it is suspended, or its WAL has
 * not been applied.
 */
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
