package io.qwp.client.table.schema.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.util.List;
import java.util.Optional;

/**
 * The hidden column by which a table says that it holds tombstones, so that readers need not be
 * told. Only its name matters, which ends in that of the tombstone column.
 */
public final class TombstoneMarker {
  private static final String PREFIX = "_qwp_tombstone_";

  private TombstoneMarker() {}

  public static Column of(String tombstoneColumn) {
    return new Column(PREFIX + tombstoneColumn, ColumnType.BOOLEAN);
  }

  /** Finds the column that is true in deleted rows, if the table is marked as having one. */
  public static Optional<String> tombstoneColumnIn(List<Column> columns) {
    return columns.stream()
        .filter(column -> column.type().equals(ColumnType.BOOLEAN))
        .map(Column::name)
        .filter(name -> Column.find(columns, PREFIX + name).isPresent())
        .findFirst();
  }
}
