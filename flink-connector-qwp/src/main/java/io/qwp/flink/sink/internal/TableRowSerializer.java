package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** Puts the rows of a table that was turned into a stream, by the table's own types. */
final class TableRowSerializer implements RowSerializer<Row> {
  private static final long serialVersionUID = 1L;

  private final RowDataSerializer rows;
  private final DataStructureConverter<Object, Object> converter;
  private transient boolean opened;

  TableRowSerializer(DataType type) {
    rows = new RowDataSerializer((RowType) type.getLogicalType());
    converter = DataStructureConverters.getConverter(type);
  }

  @Override
  public List<Column> fields() {
    return rows.fields();
  }

  @Override
  public FlatFields flatFields() {
    return rows.flatFields();
  }

  @Override
  public void serialize(Row row, RowWriter out) {
    if (!opened) {
      converter.open(Thread.currentThread().getContextClassLoader());
      opened = true;
    }
    rows.serialize((RowData) converter.toInternal(row), out);
  }
}
