package io.qwp.client.table.scan.internal.query;

import io.qwp.client.error.QwpException;

/** A read cannot go on without giving a wrong result, and trying again will not change that. */
public final class ScanException extends QwpException {
  private static final long serialVersionUID = 1L;

  public ScanException(String message) {
    super(message);
  }
}
