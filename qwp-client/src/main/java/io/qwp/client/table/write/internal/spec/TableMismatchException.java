package io.qwp.client.table.write.internal.spec;

import io.qwp.client.error.QwpException;

/**
 * A table's kind, keys or column types are incompatible with the rows or the delivery guarantee.
 */
public final class TableMismatchException extends QwpException {
  private static final long serialVersionUID = 1L;

  public TableMismatchException(String message) {
    super(message);
  }
}
