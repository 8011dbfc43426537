package io.qwp.client.table.write.internal;

import io.qwp.client.table.schema.TableSchema;
import io.qwp.client.table.write.TableMismatchException;

/** Refuses tables that QWP cannot write to. */
final class WritableTables {
  private WritableTables() {}

  static void check(TableSchema table) {
    if (table.kind() != TableSchema.Kind.TABLE) {
      throw mismatch(table.name(), "it is a view");
    }
    if (!table.wal() || table.timestampColumn() == null) {
      throw mismatch(table.name(), WalAdvice.of(table));
    }
  }

  static TableMismatchException mismatch(String table, String reason) {
    return new TableMismatchException("Cannot write to table '" + table + "': " + reason + ".");
  }
}
