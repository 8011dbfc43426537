package io.qwp.client.table.scan.internal.query;

import io.qwp.client.error.QwpException;

/** Signals that a read cannot continue without giving a wrong result. Retrying does not help. */
public final class ScanException extends QwpException {
  private static final long serialVersionUID = 1L;

  public ScanException(String message) {
    super(message);
  }
}
