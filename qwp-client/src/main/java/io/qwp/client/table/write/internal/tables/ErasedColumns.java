package io.qwp.client.table.write.internal.tables;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.schema.internal.TombstoneMarker;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.internal.spec.RowShape;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.TimeMatch;
import io.qwp.client.table.write.internal.spec.WritableTables;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * Refuses rows that lack some columns of a table with dedup keys. QuestDB replaces a key's whole
 * row, so an upsert would erase those columns.
 *
 * <p>A column that is empty in a table that has rows is let through. It was most likely added ahead
 * of the job that will fill it, and must not stop the running job at its next restart.
 */
public final class ErasedColumns {
  private ErasedColumns() {}

  static void check(
      Tables tables, TableSchema table, Collection<Column> written, WriteSpec<?> spec) {
    if (table.dedupKeys().isEmpty()
        || Sql.containsName(table.dedupKeys(), TableSchema.ROW_ID)
        || TableSchema.isInternal(table.name())
        || spec.lossyValues().contains(LossyKind.ERASED_COLUMNS)) {
      return;
    }
    List<Column> lacking =
        table.columns().stream()
            .filter(column -> !written.contains(column) && !isFilledAsNeeded(column, table, spec))
            .toList();
    if (lacking.isEmpty() || tables.keepsFirstRow(table)) {
      return;
    }
    boolean isNew = tables.isEmpty(table.name());
    List<String> erased =
        lacking.stream()
            .filter(column -> isNew || tables.holdsValues(table.name(), column))
            .map(Column::name)
            .toList();
    if (!erased.isEmpty()) {
      throw WritableTables.mismatch(
          table.name(),
          ("it has dedup keys, and the rows lack its columns %s. QuestDB replaces a key's whole"
                  + " row, so an upsert would erase their values. Give the rows those columns, or"
                  + " allow '%s' with %s")
              .formatted(erased, LossyKind.ERASED_COLUMNS, spec.nameOf(Setting.LOSSY_VALUES)));
    }
  }

  /**
   * Returns the columns whose values would be lost if the table's rows were read and then written
   * again with this spec. The designated timestamp is among them if the writer's clock supplies it.
   */
  public static List<String> lostByRewriting(Tables tables, TableSchema table, WriteSpec<?> spec) {
    RowShape shape = spec.shape();
    IntPredicate isWritten = field -> field >= 0 && !shape.omittedFields().contains(field);
    List<String> lost = new ArrayList<>();
    String designated = table.timestamp().orElseThrow().name();
    if (!TableSchema.isInternal(designated) && !isWritten.test(TimeMatch.fieldFor(table, spec))) {
      lost.add(designated);
    }
    for (Column column : table.columns()) {
      if (!isWritten.test(shape.indexOf(column.name()))
          && !isFilledAsNeeded(column, table, spec)
          && tables.holdsValues(table.name(), column)) {
        lost.add(column.name());
      }
    }
    return lost;
  }

  /** Whether the column is the connector's own, or one that only some rows have a value for. */
  private static boolean isFilledAsNeeded(Column column, TableSchema table, WriteSpec<?> spec) {
    String name = column.name();
    return TableSchema.isInternal(name)
        || Sql.sameName(name, String.valueOf(table.timestampColumn()))
        || spec.shape().isOfExpansion(name)
        || (column.type().equals(ColumnType.BOOLEAN) && FlatFields.isEmptyMarker(name))
        || TombstoneMarker.tombstoneColumnIn(table.columns()).equals(Optional.of(name));
  }
}
