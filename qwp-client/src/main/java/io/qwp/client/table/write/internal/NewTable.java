package io.qwp.client.table.write.internal;

import static io.qwp.client.table.schema.TableSchema.ROW_ID;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.schema.TableDefinition;
import io.qwp.client.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.List;

/** The table that is created for a stream if none has the name. It asks no server. */
public final class NewTable {
  /** The designated timestamp where the rows bring none. */
  static final String CLOCK_COLUMN = "timestamp";

  private NewTable() {}

  public static TableDefinition of(WriteSpec<?> spec, String name) {
    RowShape shape = spec.shape();
    List<Column> columns = new ArrayList<>(shape.newColumns());
    int timestamp = shape.timestampField();
    if (timestamp < 0) {
      timestamp = columns.size();
      String clock = shape.indexOf(CLOCK_COLUMN) < 0 ? CLOCK_COLUMN : "_qwp_" + CLOCK_COLUMN;
      columns.add(new Column(clock, ColumnType.TIMESTAMP));
    } else if (!columns.get(timestamp).type().isTimestamp()) {
      columns.set(timestamp, new Column(columns.get(timestamp).name(), ColumnType.TIMESTAMP));
    }
    String timestampName = columns.get(timestamp).name();
    List<String> keys = shape.keyFields().stream().map(key -> columns.get(key).name()).toList();
    if (keys.isEmpty() && spec.exactlyOnce()) {
      keys = spec.repeatsRows() ? rowIdKeys(columns, timestampName) : keys;
      if (shape.indexOf(ROW_ID) < 0) {
        columns.add(new Column(ROW_ID, ColumnType.LONG));
      }
    }
    return new TableDefinition(name, columns, timestampName, keys, spec.layout());
  }

  /**
   * The row id alone would do for this writer. But others leave it NULL, and their rows that share
   * a timestamp would then collapse into one.
   */
  static List<String> rowIdKeys(List<Column> columns, String timestamp) {
    List<String> keys = new ArrayList<>(List.of(timestamp, ROW_ID));
    for (Column column : columns) {
      if (ValueKind.of(column.type()) != ValueKind.ARRAY
          && !Sql.containsName(keys, column.name())) {
        keys.add(column.name());
      }
    }
    return keys;
  }
}
