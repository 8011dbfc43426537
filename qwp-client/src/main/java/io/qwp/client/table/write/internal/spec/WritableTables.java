package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.schema.internal.TableSchema;

/** Refuses tables that QWP cannot write to. */
public final class WritableTables {
  private WritableTables() {}

  public static void check(TableSchema table) {
    if (table.kind() != TableSchema.Kind.TABLE) {
      throw mismatch(table.name(), "it is a view");
    }
    if (!table.wal() || table.timestampColumn() == null) {
      throw mismatch(table.name(), WalAdvice.of(table));
    }
  }

  public static TableMismatchException mismatch(String table, String reason) {
    return new TableMismatchException("Cannot write to table '" + table + "': " + reason + ".");
  }
}
