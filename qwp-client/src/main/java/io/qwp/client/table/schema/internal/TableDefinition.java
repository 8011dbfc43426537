package io.qwp.client.table.schema.internal;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A WAL table to create.
 *
 * @param dedupKeys empty, or upsert keys that include the designated timestamp
 */
public record TableDefinition(
    String name,
    List<Column> columns,
    String timestampColumn,
    List<String> dedupKeys,
    TableLayout layout)
    implements Serializable {

  public TableDefinition {
    columns = List.copyOf(columns);
    dedupKeys = List.copyOf(dedupKeys);
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw invalid(
            name,
            "it has two columns named '" + column.name() + "', as QuestDB ignores letter case");
      }
    }
    if (Column.find(columns, timestampColumn).filter(c -> c.type().isTimestamp()).isEmpty()) {
      throw invalid(name, "it has no timestamp column named '" + timestampColumn + "'");
    }
    if (!dedupKeys.isEmpty() && !Sql.containsName(dedupKeys, timestampColumn)) {
      throw invalid(
          name,
          "its key "
              + dedupKeys
              + " must include the designated timestamp '"
              + timestampColumn
              + "'");
    }
    for (String indexed : layout.indexedColumns()) {
      if (Column.find(columns, indexed).filter(c -> c.type().equals(ColumnType.SYMBOL)).isEmpty()) {
        throw invalid(
            name, "only a SYMBOL column can be indexed, and '" + indexed + "' is not one");
      }
    }
  }

  /** The same table under another name. */
  public TableDefinition named(String other) {
    return new TableDefinition(other, columns, timestampColumn, dedupKeys, layout);
  }

  /** The table as the server would describe it, but for its id. */
  public TableSchema asCreated() {
    return new TableSchema(
        name,
        0,
        TableSchema.Kind.TABLE,
        true,
        columns,
        timestampColumn,
        dedupKeys,
        layout.partitionBy().name());
  }

  private static IllegalArgumentException invalid(String table, String reason) {
    return new IllegalArgumentException("Cannot create table '" + table + "': " + reason + ".");
  }
}
