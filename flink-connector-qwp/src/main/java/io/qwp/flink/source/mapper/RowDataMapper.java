package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.scan.Scan;
import io.qwp.client.table.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Shows every row through one reused {@link RowData}, which is valid until the next. */
@Internal
public final class RowDataMapper implements BatchMapper<RowData> {
  private static final long serialVersionUID = 1L;

  private final Field[] fields;
  private transient @Nullable BatchRowData row;

  /** Reads the scan's columns as the fields of the type, or throws a ValidationException. */
  public RowDataMapper(Scan scan, RowType type) {
    this(scan, type, Set.of());
  }

  /** Also takes the positions of sums, which wrap around to their declared type. */
  public RowDataMapper(Scan scan, RowType type, Set<Integer> sums) {
    List<Column> columns = scan.columns();
    String source = scan.relation().toString();
    this.fields = new Field[type.getFieldCount()];
    Arrays.setAll(
        fields, i -> new Field(source, columns.get(i), type.getTypeAt(i), sums.contains(i)));
  }

  @Override
  public IntFunction<RowData> forBatch(ResultBatch batch) {
    if (row == null) {
      row = new BatchRowData(fields);
    }
    row.show(batch);
    return row::at;
  }
}
