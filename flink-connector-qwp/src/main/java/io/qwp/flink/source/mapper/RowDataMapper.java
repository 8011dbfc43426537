package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Maps batches to Flink's internal rows. If every field is a plain column, it returns one reused
 * {@link RowData}, which is valid until the next call.
 */
@Internal
public final class RowDataMapper implements BatchMapper<RowData> {
  private static final long serialVersionUID = 1L;

  private final Scan scan;
  private final RowType type;
  private final Set<Integer> sums;
  private final StoredForm form;
  private final boolean binary;
  private transient @Nullable Function<ResultBatch, IntFunction<RowData>> rows;

  /** Reads the scan's columns as the fields of the type, or throws a ValidationException. */
  public RowDataMapper(Scan scan, RowType type) {
    this(scan, type, Set.of(), StoredForm.DEFAULT);
  }

  /**
   * Creates a mapper for a declared table.
   *
   * @param sums the positions of sums, which wrap around to their declared type
   * @param form has {@linkplain StoredForm#select selected} the scan's columns
   */
  public RowDataMapper(Scan scan, RowType type, Set<Integer> sums, StoredForm form) {
    this(scan, type, sums, form, false);
  }

  private RowDataMapper(
      Scan scan, RowType type, Set<Integer> sums, StoredForm form, boolean binary) {
    this.binary = binary;
    this.scan = scan;
    this.type = type;
    this.sums = Set.copyOf(sums);
    this.form = form;
    rows = newRows();
  }

  /** The same mapper for a job without object reuse. Its rows are cheaper for Flink to copy. */
  public RowDataMapper forCopying() {
    return new RowDataMapper(scan, type, sums, form, BinaryRowData.LITTLE_ENDIAN);
  }

  @Override
  public IntFunction<RowData> forBatch(ResultBatch batch) {
    if (rows == null) {
      rows = newRows();
    }
    IntFunction<RowData> values = rows.apply(batch);
    if (!form.emitsDeletes()) {
      return values;
    }
    ColumnView tombstones = batch.column(scan.columns().size() - 1);
    return row -> {
      RowData change = values.apply(row);
      if (tombstones.getBoolean(row)) {
        change.setRowKind(RowKind.DELETE);
      }
      return change;
    };
  }

  private Function<ResultBatch, IntFunction<RowData>> newRows() {
    if (!type.getFields().stream().allMatch(form::isPlain)) {
      return new StoredValues(scan, type, form)::forBatch;
    }
    List<Column> columns = scan.columns();
    String source = scan.relation().toString();
    Field[] fields = new Field[type.getFieldCount()];
    Arrays.setAll(
        fields, i -> new Field(source, columns.get(i), type.getTypeAt(i), sums.contains(i)));
    if (binary) {
      return new RowPacker(fields, type)::forBatch;
    }
    BatchRowData row = new BatchRowData(fields, IntStream.range(0, fields.length).toArray());
    return batch -> {
      row.show(batch);
      return row::at;
    };
  }
}
