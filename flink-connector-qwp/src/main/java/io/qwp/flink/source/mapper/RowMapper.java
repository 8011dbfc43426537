package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.scan.internal.query.Scan;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** Makes a new {@link Row} for each row, with the conversions and checks that a table has. */
@Internal
public final class RowMapper implements BatchMapper<Row> {
  private static final long serialVersionUID = 1L;

  private final RowDataMapper rows;
  private final DataStructureConverter<Object, Object> converter;
  private transient boolean opened;

  public RowMapper(Scan scan, DataType rowType) {
    this.rows = new RowDataMapper(scan, (RowType) rowType.getLogicalType());
    this.converter = DataStructureConverters.getConverter(rowType);
  }

  @Override
  public IntFunction<Row> forBatch(ResultBatch batch) {
    if (!opened) {
      converter.open(Thread.currentThread().getContextClassLoader());
      opened = true;
    }
    IntFunction<RowData> data = rows.forBatch(batch);
    return row -> (Row) converter.toExternal(data.apply(row));
  }
}
