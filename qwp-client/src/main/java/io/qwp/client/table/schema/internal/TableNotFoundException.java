package io.qwp.client.table.schema.internal;

import io.qwp.client.error.QwpException;

/** The server has no table or view of that name. */
public final class TableNotFoundException extends QwpException {
  private static final long serialVersionUID = 1L;

  public TableNotFoundException(String table) {
    super(
        "Table '"
            + table
            + "' does not exist in QuestDB, or this user has no grant on it. Check the name and the server's address, or create the table.");
  }
}
