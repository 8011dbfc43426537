package io.qwp.client.table.schema.internal;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Builds DDL statements. Those that create or add something are idempotent, so parallel writers can
 * all run them.
 */
public final class Ddl {
  private Ddl() {}

  public static String createTable(TableDefinition table) {
    TableLayout layout = table.layout();
    String columns =
        table.columns().stream().map(c -> column(c, layout)).collect(Collectors.joining(", "));
    return "CREATE TABLE IF NOT EXISTS %s (%s) TIMESTAMP(%s) PARTITION BY %s%s WAL%s"
        .formatted(
            Sql.identifier(table.name()),
            columns,
            Sql.identifier(table.timestampColumn()),
            layout.partitionBy(),
            layout.ttl() == null ? "" : " TTL " + layout.ttl(),
            table.dedupKeys().isEmpty() ? "" : " DEDUP " + upsertKeys(table.dedupKeys()));
  }

  public static String addColumn(String table, Column column, TableLayout layout) {
    return alter(table) + " ADD COLUMN IF NOT EXISTS " + column(column, layout);
  }

  public static String enableDedup(String table, List<String> keys) {
    return alter(table) + " DEDUP ENABLE " + upsertKeys(keys);
  }

  public static String renameTable(String table, String newName) {
    return "RENAME TABLE " + Sql.identifier(table) + " TO " + Sql.identifier(newName);
  }

  public static String dropTable(String table) {
    return "DROP TABLE " + Sql.identifier(table);
  }

  public static String truncateTable(String table) {
    return "TRUNCATE TABLE " + Sql.identifier(table);
  }

  /** Drops the partitions whose first timestamp meets the condition. */
  public static String dropPartitions(String table, String condition) {
    return alter(table) + " DROP PARTITION WHERE " + condition;
  }

  private static String alter(String table) {
    return "ALTER TABLE " + Sql.identifier(table);
  }

  private static String upsertKeys(List<String> keys) {
    return "UPSERT KEYS(" + Sql.identifiers(keys) + ")";
  }

  private static String column(Column column, TableLayout layout) {
    String sql = Sql.identifier(column.name()) + " " + column.type();
    if (!column.type().equals(ColumnType.SYMBOL)) {
      return sql;
    }
    return sql
        + (layout.symbolCapacity() > 0 ? " CAPACITY " + layout.symbolCapacity() : "")
        + (layout.isIndexed(column) ? " INDEX" : "");
  }
}
