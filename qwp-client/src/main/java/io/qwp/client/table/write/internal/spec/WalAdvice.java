package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.Ddl;
import io.qwp.client.table.schema.internal.TableSchema;
import java.util.Optional;

/** Explains how to convert a table that QWP cannot write to into one that it can. */
final class WalAdvice {
  private WalAdvice() {}

  static String of(TableSchema table) {
    String name = Sql.identifier(table.name());
    String designated = table.timestampColumn();
    if (designated != null && !table.partitionBy().equals("NONE")) {
      return "it has no write-ahead log, which QWP needs. Write to a new table, or restart the server after"
          + " ALTER TABLE "
          + name
          + " SET TYPE WAL";
    }
    Optional<String> time =
        Optional.ofNullable(designated)
            .or(
                () ->
                    table.columns().stream()
                        .filter(c -> c.type().isTimestamp())
                        .map(Column::name)
                        .findFirst());
    String column =
        Sql.identifier(
            time.orElse(table.column("timestamp").isEmpty() ? "timestamp" : "_qwp_timestamp"));
    String rows =
        time.isPresent()
            ? "SELECT * FROM " + name + " ORDER BY " + column
            : "SELECT *, now() AS " + column + " FROM " + name;
    String copy = table.name() + "_wal";
    return ("it %s, and QWP writes only to WAL tables, which are partitioned by a designated"
            + " timestamp. Write to a new table, or stop its other writers and replace it with a copy:"
            + " CREATE TABLE %s AS (%s) TIMESTAMP(%s) PARTITION BY DAY WAL; %s; %s")
        .formatted(
            designated == null ? "has no designated timestamp" : "is not partitioned",
            Sql.identifier(copy),
            rows,
            column,
            Ddl.renameTable(table.name(), table.name() + "_old"),
            Ddl.renameTable(copy, table.name()));
  }
}
