package io.qwp.client.table.write.internal.tables;

import io.qwp.client.internal.values.Names;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.internal.spec.NewTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An existing table, and how a stream's fields go into it.
 *
 * @param columnOfField the column of each field that is written, by the field's position
 * @param timestamp the designated timestamp
 * @param timestampField the field that gives it, or -1 for the writer's clock or a constant
 * @param rowIdColumn the column for row ids, if the table has one
 */
public record TargetTable(
    LoggedTable table,
    Map<Integer, Column> columnOfField,
    Column timestamp,
    int timestampField,
    @Nullable String rowIdColumn) {

  public String name() {
    return table.definition().name();
  }

  /**
   * Whether a row that is written twice is stored twice, because only a generated id identifies it.
   */
  public boolean stampsIdentity() {
    List<String> keys = table.definition().dedupKeys();
    return keys.isEmpty() || Sql.containsName(keys, TableSchema.ROW_ID);
  }

  /** Whether the table has one row for each key, under a constant timestamp. */
  public boolean holdsCurrentState() {
    return Sql.sameName(timestamp.name(), NewTable.CONSTANT_COLUMN);
  }

  /** Returns this target with the given columns added to its table. */
  public TargetTable withColumns(List<Column> columns) {
    TableDefinition old = table.definition();
    List<Column> all = new ArrayList<>(old.columns());
    Set<String> known = new HashSet<>();
    all.forEach(column -> known.add(Names.fold(column.name())));
    columns.stream().filter(column -> !known.contains(Names.fold(column.name()))).forEach(all::add);
    TableDefinition grown =
        new TableDefinition(old.name(), all, old.timestampColumn(), old.dedupKeys(), old.layout());
    return with(new LoggedTable(table.id(), grown, table.writtenColumns()));
  }

  /** Returns this target with the given columns marked as written. */
  public TargetTable writing(List<String> columns) {
    List<String> written =
        Stream.concat(table.writtenColumns().stream(), columns.stream()).distinct().toList();
    return with(new LoggedTable(table.id(), table.definition(), written));
  }

  private TargetTable with(LoggedTable other) {
    return new TargetTable(other, columnOfField, timestamp, timestampField, rowIdColumn);
  }
}
