package io.qwp.client.table.schema.internal;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as the server describes it.
 *
 * @param name the name in the server's own letter case
 * @param id changes when a table is dropped and another takes its name
 * @param timestampColumn the designated timestamp, if there is one
 * @param dedupKeys the upsert keys in column order; empty if the table does not deduplicate
 * @param partitionBy as the server spells it: {@code DAY}, {@code NONE} and so on
 */
public record TableSchema(
    String name,
    int id,
    Kind kind,
    boolean wal,
    List<Column> columns,
    @Nullable String timestampColumn,
    List<String> dedupKeys,
    String partitionBy)
    implements Serializable {

  /** The column that gives an identity to rows that have no key. */
  public static final String ROW_ID = "_qwp_id";

  private static final String INTERNAL_PREFIX = "_qwp_";

  /** What the name stands for. */
  public enum Kind {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    /**
     * A view that stores its rows, as a materialized view does, and lags its base table by one
     * flush.
     */
    LIVE_VIEW
  }

  public TableSchema {
    columns = List.copyOf(columns);
    dedupKeys = List.copyOf(dedupKeys);
  }

  /** Whether a table or column of this name belongs to the connectors, and not to the user. */
  public static boolean isInternal(String name) {
    return name.regionMatches(true, 0, INTERNAL_PREFIX, 0, INTERNAL_PREFIX.length());
  }

  /** Finds a column in any letter case. */
  public Optional<Column> column(String columnName) {
    return Column.find(columns, columnName);
  }

  /** The designated timestamp. */
  public Optional<Column> timestamp() {
    return Optional.ofNullable(timestampColumn).flatMap(this::column);
  }

  /** The columns without {@link #ROW_ID}. */
  public List<Column> visibleColumns() {
    return columns.stream().filter(column -> !Sql.sameName(column.name(), ROW_ID)).toList();
  }
}
