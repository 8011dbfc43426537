package io.qwp.flink.catalog;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.TombstoneMarker;
import io.qwp.flink.common.FlinkTypes;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.QwpSinkOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** The physical columns, the key and the options with which Flink reads and writes a table. */
record Declaration(List<Column> columns, List<String> key, Map<String, String> options) {

  /**
   * Derives the default declaration from the table itself. It includes the options that make a
   * {@code LIKE} copy the same kind of table.
   *
   * @param layout null if the sink could not have created the table, as with a view
   */
  static Declaration of(TableSchema table, List<String> storedKey, @Nullable TableLayout layout) {
    // Dedup keys that include the row id only make writes idempotent. They are no primary key.
    List<String> key =
        Sql.containsName(storedKey, TableSchema.ROW_ID)
            ? List.of()
            : storedKey.stream().filter(name -> !TableSchema.isInternal(name)).toList();
    Optional<String> tombstone =
        TombstoneMarker.tombstoneColumnIn(table.columns())
            .filter(name -> layout != null && !key.isEmpty());
    List<io.qwp.client.table.schema.Column> visible =
        table.columns().stream()
            .filter(column -> !TableSchema.isInternal(column.name()))
            .filter(column -> !tombstone.equals(Optional.of(column.name())))
            .toList();
    List<Column> columns = new ArrayList<>();
    for (var column : visible) {
      DataType type = FlinkTypes.toFlink(column.type());
      boolean neverNull = column.name().equals(table.timestampColumn()) && !key.isEmpty();
      columns.add(Column.physical(column.name(), neverNull ? type.notNull() : type));
    }
    if (layout == null) {
      return new Declaration(columns, key, Map.of());
    }
    Map<String, String> options = storageOptions(visible, layout);
    tombstone.ifPresent(
        name -> {
          options.put(QwpSinkOptions.DELETES.key(), "tombstone");
          options.put(QwpSinkOptions.TOMBSTONE_COLUMN.key(), quoted(name));
        });
    return new Declaration(columns, key, options).pinningTimestampOf(table);
  }

  /**
   * Sets {@code timestamp-column} if the table has several times, among which the sink could not
   * choose.
   */
  Declaration pinningTimestampOf(TableSchema table) {
    String designated = table.timestampColumn();
    List<String> times =
        columns.stream()
            .filter(column -> isTime(column.getDataType()))
            .map(Column::getName)
            .toList();
    if (designated == null || !times.contains(designated) || times.size() == 1) {
      return this;
    }
    return withDefault(QwpOptions.TIMESTAMP_COLUMN.key(), designated);
  }

  Declaration withDefault(String option, String value) {
    Map<String, String> more = new TreeMap<>(options);
    more.putIfAbsent(option, value);
    return new Declaration(columns, key, more);
  }

  Declaration withColumns(List<Column> added) {
    List<Column> all = new ArrayList<>(columns);
    all.addAll(added);
    return new Declaration(all, key, options);
  }

  /**
   * Whether a QuestDB column stores a declared column, a field of a declared row, or a key of a
   * declared map.
   */
  boolean covers(String stored) {
    List<String> expanded =
        NameList.parse(options.getOrDefault(QwpSinkOptions.EXPAND_COLUMNS.key(), ""));
    for (Column column : columns) {
      String name = column.getName();
      boolean spreads =
          column.getDataType().getLogicalType().is(LogicalTypeRoot.ROW)
              || Sql.containsName(expanded, name);
      if (Sql.sameName(stored, name)
          || (spreads && stored.regionMatches(true, 0, name + "_", 0, name.length() + 1))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isTime(DataType type) {
    return type.getLogicalType().is(LogicalTypeFamily.TIMESTAMP)
        || type.getLogicalType().is(LogicalTypeRoot.DATE);
  }

  private static Map<String, String> storageOptions(
      List<io.qwp.client.table.schema.Column> columns, TableLayout layout) {
    List<String> symbols = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (var column : columns) {
      ColumnType type = column.type();
      if (type.equals(ColumnType.SYMBOL)) {
        symbols.add(column.name());
      } else if (type.kind() != ColumnType.Kind.OTHER
          && !FlinkTypes.toQuestDb(FlinkTypes.toFlink(type).getLogicalType())
              .orElseThrow()
              .equals(type)) {
        others.add(quoted(column.name()) + " " + type);
      }
    }
    Map<String, String> options = new TreeMap<>();
    options.put(QwpSinkOptions.SYMBOL_COLUMNS.key(), list(symbols));
    options.put(QwpSinkOptions.INDEXED_COLUMNS.key(), list(layout.indexedColumns()));
    options.put(QwpSinkOptions.COLUMN_TYPES.key(), String.join(", ", others));
    options.put(QwpSinkOptions.PARTITION_BY.key(), layout.partitionBy().name());
    options.put(QwpSinkOptions.TTL.key(), layout.ttl() == null ? "" : layout.ttl().toString());
    options.values().removeIf(String::isEmpty);
    return options;
  }

  private static String list(List<String> names) {
    return names.stream().map(Declaration::quoted).collect(Collectors.joining(", "));
  }

  private static String quoted(String name) {
    return name.matches("\\w+") ? name : Sql.identifier(name);
  }
}
