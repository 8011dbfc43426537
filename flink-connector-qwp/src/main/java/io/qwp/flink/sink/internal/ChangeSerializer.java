package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TombstoneMarker;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.flink.common.History;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.RowKind;

/** Adds fields that say what kind of change a row is. */
@Internal
public abstract class ChangeSerializer<T> implements RowSerializer<T> {
  private static final long serialVersionUID = 1L;

  private final RowSerializer<T> values;
  private final FlatFields fields;
  private final int firstAdded;

  private ChangeSerializer(RowSerializer<T> values, List<Column> added, String otherWayOut) {
    this.values = values;
    for (Column column : added) {
      if (Column.find(values.fields(), column.name()).isPresent()) {
        throw new IllegalArgumentException(
            "The sink fills the column '%s' itself. Leave it out of the rows, or %s."
                .formatted(column.name(), otherWayOut));
      }
    }
    firstAdded = values.fields().size();
    fields = values.flatFields().with(added);
  }

  /** Puts the added fields, which start at this position. */
  abstract void putChange(RowKind kind, int field, RowWriter row);

  @Override
  public final List<Column> fields() {
    return fields.columns();
  }

  @Override
  public final FlatFields flatFields() {
    return fields;
  }

  @Override
  public final void serialize(T element, RowWriter row) {
    values.serialize(element, row);
    RowKind kind = ChangeFilter.kindOf(element);
    putChange(kind, firstAdded, row);
    if (ChangeFilter.removes(kind)) {
      row.markDeleted();
    }
  }

  /** Adds whether the change is a delete. */
  public static final class Tombstones<T> extends ChangeSerializer<T> {
    private static final long serialVersionUID = 1L;

    public Tombstones(RowSerializer<T> values, String column, String option) {
      super(
          values,
          List.of(new Column(column, ColumnType.BOOLEAN), TombstoneMarker.of(column)),
          "name another with " + option);
    }

    @Override
    void putChange(RowKind kind, int field, RowWriter row) {
      row.putBoolean(field, ChangeFilter.removes(kind));
      row.putBoolean(field + 1, false);
    }
  }

  /** Adds the change's kind and time. */
  public static final class Changes<T> extends ChangeSerializer<T> {
    private static final long serialVersionUID = 1L;

    private long micros;

    public Changes(RowSerializer<T> values) {
      super(
          values,
          List.of(
              new Column(History.KIND_COLUMN, ColumnType.SYMBOL),
              new Column(History.TIME_COLUMN, ColumnType.TIMESTAMP)),
          "rename it");
    }

    /** The time of the change that is written next, which the element itself does not carry. */
    void setTime(long epochMicros) {
      micros = epochMicros;
    }

    @Override
    void putChange(RowKind kind, int field, RowWriter row) {
      row.putString(
          field,
          switch (kind) {
            case INSERT -> History.INSERT;
            case UPDATE_AFTER -> History.UPDATE;
            case UPDATE_BEFORE, DELETE -> History.DELETE;
          });
      row.putEpochMicros(field + 1, micros);
    }
  }
}
