package io.qwp.beam.internal.types;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.Row;

/**
 * Encodes rows that pass between two steps of one transform. The common types bypass Beam's coders,
 * which would cost more for each row than the rest of a write or a read. Thread-safe.
 */
public final class RowCodec {
  private final Schema schema;
  private final FieldCodec[] fields;

  public RowCodec(Schema schema) {
    this.schema = schema;
    fields =
        schema.getFields().stream()
            .map(field -> FieldCodec.of(field.getType()))
            .toArray(FieldCodec[]::new);
  }

  public void write(Row row, ByteWriter out) {
    for (int i = 0; i < fields.length; i++) {
      Object value = row.getValue(i);
      out.writeByte(value == null ? 0 : 1);
      if (value != null) {
        fields[i].write(value, out);
      }
    }
  }

  public Row read(ByteReader in) {
    Object[] values = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      if (in.readU8() != 0) {
        values[i] = fields[i].read(in);
      }
    }
    return Row.withSchema(schema).attachValues(values);
  }
}
