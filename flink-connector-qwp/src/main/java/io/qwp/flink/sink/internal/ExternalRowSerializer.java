package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import java.util.List;
import org.apache.flink.types.Row;

/** Puts the fields of a {@link Row}, whether it holds them by position or by name. */
final class ExternalRowSerializer implements RowSerializer<Row> {
  private static final long serialVersionUID = 1L;

  private final List<Column> fields;
  private final JavaValues values = new JavaValues();

  ExternalRowSerializer(List<Column> fields) {
    this.fields = fields;
  }

  @Override
  public List<Column> fields() {
    return fields;
  }

  @Override
  public void serialize(Row row, RowWriter out) {
    boolean byName = row.getFieldNames(false) != null;
    for (int i = 0; i < fields.size(); i++) {
      values.put(i, byName ? row.getField(fields.get(i).name()) : row.getField(i), out);
    }
  }
}
