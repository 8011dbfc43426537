package io.qwp.beam.internal.write;

import io.qwp.beam.internal.types.FlatSchema;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;

/** Passes the fields of a packed row to the client's row writer. */
final class PackedRowSerializer implements RowSerializer<PackedRow> {
  private static final long serialVersionUID = 1L;

  /** Transient because each worker builds its own serializer, so it is never serialized. */
  private final transient FlatSchema schema;

  PackedRowSerializer(Schema schema) {
    this.schema = FlatSchema.of(schema);
  }

  @Override
  public List<Column> fields() {
    return schema.fields().columns();
  }

  @Override
  public FlatFields flatFields() {
    return schema.fields();
  }

  @Override
  public void serialize(PackedRow row, RowWriter out) {
    schema.copy(row.fields(), out);
  }
}
