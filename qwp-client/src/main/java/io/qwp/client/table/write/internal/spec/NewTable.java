package io.qwp.client.table.write.internal.spec;

import static io.qwp.client.table.schema.internal.TableSchema.ROW_ID;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableLayout;
import java.util.ArrayList;
import java.util.List;

/** Defines the table to create for a stream. It does not query the server. */
public final class NewTable {
  /** The designated timestamp where the rows bring none. */
  public static final String CLOCK_COLUMN = "timestamp";

  /** Used in place of the name above if a field already has that name. */
  static final String OWN_CLOCK_COLUMN = "_qwp_timestamp";

  /** The designated timestamp where the key has no time. It is the start of 1970 in every row. */
  public static final String CONSTANT_COLUMN = "_qwp_epoch";

  private NewTable() {}

  public static TableDefinition of(WriteSpec<?> spec, String name) {
    RowShape shape = spec.shape();
    List<Column> columns = new ArrayList<>();
    for (int field = 0; field < shape.fields().size(); field++) {
      if (!shape.isExpanded(field)) {
        columns.add(shape.newColumns().get(field));
      }
    }
    TimeChoice time = shape.time();
    String timestampName =
        switch (time.source()) {
          case FIELD -> shape.fields().get(time.field()).name();
          case CLOCK -> shape.indexOf(CLOCK_COLUMN) < 0 ? CLOCK_COLUMN : OWN_CLOCK_COLUMN;
          case CONSTANT -> CONSTANT_COLUMN;
          case UNDECIDED -> throw new IllegalArgumentException(time.doubt() + ".");
        };
    if (time.field() < 0) {
      columns.add(new Column(timestampName, ColumnType.TIMESTAMP));
    }
    List<String> keys = new ArrayList<>();
    shape.keyFields().forEach(key -> keys.add(shape.fields().get(key).name()));
    if (time.source() == TimeChoice.Source.CONSTANT) {
      keys.add(CONSTANT_COLUMN);
    }
    if (keys.isEmpty() && spec.exactlyOnce()) {
      if (spec.repeatsRows()) {
        keys.addAll(rowIdKeys(columns, timestampName));
      }
      if (shape.indexOf(ROW_ID) < 0) {
        columns.add(new Column(ROW_ID, ColumnType.LONG));
      }
    }
    return new TableDefinition(name, columns, timestampName, keys, layout(spec, columns));
  }

  /** The columns of expanded keys do not exist yet, and get their index when they are added. */
  private static TableLayout layout(WriteSpec<?> spec, List<Column> columns) {
    TableLayout wanted = spec.layout();
    List<String> indexed =
        wanted.indexedColumns().stream()
            .filter(
                name -> Column.find(columns, name).isPresent() || !spec.shape().isOfExpansion(name))
            .toList();
    return new TableLayout(wanted.partitionBy(), wanted.ttl(), wanted.symbolCapacity(), indexed);
  }

  /**
   * The keys include every column that can be one. Other writers leave the row id NULL, so with the
   * id alone their rows at one timestamp would be merged.
   */
  public static List<String> rowIdKeys(List<Column> columns, String timestamp) {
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
