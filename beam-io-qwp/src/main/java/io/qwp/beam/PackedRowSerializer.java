package io.qwp.beam;

import io.qwp.beam.internal.types.FieldWriter;
import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;

/** Hands a packed row's fields to the client, without making objects of the common types. */
final class PackedRowSerializer implements RowSerializer<PackedRow> {
  private static final long serialVersionUID = 1L;

  private final List<Column> fields = new ArrayList<>();

  /** Each worker builds its own serializer, so none is ever sent. */
  private final transient RowCodec codec;

  private final transient FieldWriter.Putter[] putters;

  PackedRowSerializer(Schema schema) {
    codec = new RowCodec(schema);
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
  public void serialize(PackedRow row, RowWriter out) {
    codec.copy(row.fields(), putters, out);
  }
}
