package io.qwp.client.table.schema.internal;

import io.qwp.client.table.internal.Sql;

/**
 * How far queries lag a table's acknowledged writes.
 *
 * @param appliedTxn the newest transaction that queries see
 * @param committedTxn the newest transaction that was acknowledged
 * @param errorMessage why the table is suspended, or empty
 */
public record WalStatus(
    boolean suspended, long appliedTxn, long committedTxn, String errorMessage) {

  /** The error for a table that is suspended, with the way out. */
  public TableUnavailableException suspension(String table) {
    return new TableUnavailableException(
        "Table '%s' is suspended%s, so queries do not see its newest rows. Remove the cause, then run ALTER TABLE %s RESUME WAL."
            .formatted(
                table,
                errorMessage.isEmpty() ? "" : " (" + errorMessage + ")",
                Sql.identifier(table)));
  }
}
