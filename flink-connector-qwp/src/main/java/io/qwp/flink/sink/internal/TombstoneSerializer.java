package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.flink.sink.QwpSinkOptions;
import java.util.ArrayList;
import java.util.List;

/** Adds a last field that says whether the change is a delete. */
final class TombstoneSerializer<T> implements RowSerializer<T> {
  private static final long serialVersionUID = 1L;

  private final RowSerializer<T> values;
  private final List<Column> fields;

  TombstoneSerializer(RowSerializer<T> values, String column) {
    this.values = values;
    fields = new ArrayList<>(values.fields());
    if (Column.find(fields, column).isPresent()) {
      throw new IllegalArgumentException(
          "The sink fills the tombstone column '%s' itself. Leave it out of the rows, or name another with %s."
              .formatted(column, WriteSpecs.name(QwpSinkOptions.TOMBSTONE_COLUMN)));
    }
    fields.add(new Column(column, ColumnType.BOOLEAN));
  }

  @Override
  public List<Column> fields() {
    return fields;
  }

  @Override
  public void serialize(T element, RowWriter row) {
    values.serialize(element, row);
    row.putBoolean(fields.size() - 1, ChangeFilter.removes(ChangeFilter.kindOf(element)));
  }
}
