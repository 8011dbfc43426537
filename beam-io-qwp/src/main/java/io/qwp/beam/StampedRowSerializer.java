package io.qwp.beam;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.Row;

/** Hands a Beam row's fields to the client. */
final class StampedRowSerializer implements RowSerializer<StampedRow> {
  private static final long serialVersionUID = 1L;

  private final List<Column> fields = new ArrayList<>();

  /** Each worker builds its own serializer, so none is ever sent. */
  private final transient FieldWriter.Putter[] putters;

  StampedRowSerializer(Schema schema) {
    putters = new FieldWriter.Putter[schema.getFieldCount()];
    for (int i = 0; i < putters.length; i++) {
      FieldWriter writer = FieldWriter.of(schema.getField(i));
      fields.add(new Column(schema.nameOf(i), writer.newColumn()));
      putters[i] = writer.putter();
    }
  }

  @Override
  public List<Column> fields() {
    return fields;
  }

  @Override
  public void serialize(StampedRow element, RowWriter out) {
    Row row = element.row();
    for (int i = 0; i < putters.length; i++) {
      Object value = row.getValue(i);
      if (value != null) {
        putters[i].put(out, i, value);
      }
    }
  }
}
