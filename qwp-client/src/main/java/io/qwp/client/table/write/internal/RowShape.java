package io.qwp.client.table.write.internal;

import io.qwp.client.codec.Names;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.schema.TableSchema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a stream's rows and the roles that the user gave them, all by position.
 *
 * @param fields as the serializer puts them
 * @param newColumns the column that each field gets where it has none
 * @param timestampField gives the designated timestamp unless a table decides; -1 if none does
 * @param timestampChosen whether the user named {@code timestampField}
 */
public record RowShape(
    List<Column> fields,
    List<Column> newColumns,
    int timestampField,
    boolean timestampChosen,
    List<Integer> keyFields,
    List<Integer> omittedFields)
    implements Serializable {

  /** Throws {@link IllegalArgumentException} for a name or a role that cannot work. */
  public static RowShape of(
      List<Column> fields,
      Map<String, ColumnType> columnTypes,
      @Nullable String timestampColumn,
      @Nullable String eventTimeColumn,
      List<String> primaryKey,
      List<String> omittedColumns) {
    checkFields(fields);
    List<Integer> keys = primaryKey.stream().map(n -> require(fields, n, "key column")).toList();
    int timestamp =
        timestampColumn != null
            ? require(fields, timestampColumn, "timestamp column")
            : defaultTimestamp(fields, eventTimeColumn, keys);
    if (timestamp >= 0 && !isTime(fields.get(timestamp))) {
      throw new IllegalArgumentException(
          "Column '%s' cannot be the designated timestamp, because it is a %s."
              .formatted(fields.get(timestamp).name(), fields.get(timestamp).type()));
    }
    checkKey(fields, keys, timestamp, primaryKey);
    return new RowShape(
        List.copyOf(fields),
        retype(fields, columnTypes),
        timestamp,
        timestampColumn != null,
        keys,
        omittedColumns.stream().map(name -> require(fields, name, "omitted column")).toList());
  }

  /** The field with this name in any letter case, or -1. */
  int indexOf(String name) {
    return indexOf(fields, name);
  }

  private static void checkFields(List<Column> fields) {
    for (int i = 0; i < fields.size(); i++) {
      Column field = fields.get(i);
      Names.checkColumn(field.name());
      int first = indexOf(fields, field.name());
      if (first != i) {
        throw new IllegalArgumentException(
            "Columns '%s' and '%s' are one column to QuestDB, which ignores letter case."
                .formatted(fields.get(first).name(), field.name()));
      }
      if (ValueKind.of(field.type()) == ValueKind.NONE) {
        throw new IllegalArgumentException(
            "Column '%s' is a %s, which QWP does not carry.".formatted(field.name(), field.type()));
      }
      if (Sql.sameName(field.name(), TableSchema.ROW_ID) && !field.type().equals(ColumnType.LONG)) {
        throw new IllegalArgumentException(
            "Column '%s' holds row ids, so it must be a LONG.".formatted(field.name()));
      }
    }
  }

  private static void checkKey(
      List<Column> fields, List<Integer> keys, int timestamp, List<String> names) {
    if (!keys.isEmpty() && !keys.contains(timestamp)) {
      throw new IllegalArgumentException(
          ("The primary key %s must include the designated timestamp%s, because QuestDB finds the"
                  + " row to replace by its time. To keep one row for each key, add a constant"
                  + " timestamp to the key.")
              .formatted(names, timestamp < 0 ? "" : " '" + fields.get(timestamp).name() + "'"));
    }
    for (int key : keys) {
      if (ValueKind.of(fields.get(key).type()) == ValueKind.ARRAY) {
        throw new IllegalArgumentException(
            "Column '%s' is an array, so it cannot be in the primary key."
                .formatted(fields.get(key).name()));
      }
    }
  }

  private static int defaultTimestamp(
      List<Column> fields, @Nullable String eventTimeColumn, List<Integer> keys) {
    int eventTime = eventTimeColumn == null ? -1 : indexOf(fields, eventTimeColumn);
    if (eventTime >= 0 && (keys.isEmpty() || keys.contains(eventTime))) {
      return eventTime;
    }
    List<Integer> candidates =
        keys.isEmpty() ? IntStream.range(0, fields.size()).boxed().toList() : keys;
    List<Integer> timestamps =
        candidates.stream().filter(field -> fields.get(field).type().isTimestamp()).toList();
    if (timestamps.size() == 1) {
      return timestamps.get(0);
    }
    int conventional = indexOf(fields, NewTable.CLOCK_COLUMN);
    if (timestamps.contains(conventional)) {
      return conventional;
    }
    // A key cannot fall back on the clock.
    return keys.stream().filter(field -> isTime(fields.get(field))).findFirst().orElse(-1);
  }

  private static List<Column> retype(List<Column> fields, Map<String, ColumnType> columnTypes) {
    List<Column> columns = new ArrayList<>(fields);
    columnTypes.forEach(
        (name, type) -> {
          int index = require(fields, name, type + " column");
          Column field = fields.get(index);
          if (!ValueKind.fits(field.type(), type)) {
            throw new IllegalArgumentException(
                "Column '%s' cannot be created as %s, because its values are %s."
                    .formatted(field.name(), type, field.type()));
          }
          columns.set(index, new Column(field.name(), type));
        });
    return List.copyOf(columns);
  }

  private static boolean isTime(Column field) {
    return ValueKind.of(field.type()) == ValueKind.TIME;
  }

  private static int require(List<Column> fields, String name, String role) {
    int index = indexOf(fields, name);
    if (index < 0) {
      throw new IllegalArgumentException(
          "The %s '%s' is not among the columns %s."
              .formatted(role, name, fields.stream().map(Column::name).toList()));
    }
    return index;
  }

  private static int indexOf(List<Column> fields, String name) {
    return Column.find(fields, name).map(fields::indexOf).orElse(-1);
  }
}
