package io.qwp.client.table.write.internal.spec;

import io.qwp.client.error.QwpException;

/** A table's kind, keys or column types do not suit the rows or the guarantee. */
public final class TableMismatchException extends QwpException {
  private static final long serialVersionUID = 1L;

  public TableMismatchException(String message) {
    super(message);
  }
}
