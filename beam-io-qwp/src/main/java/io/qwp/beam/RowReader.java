package io.qwp.beam;

import io.qwp.beam.internal.types.FieldReader;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.scan.RowRun;
import io.qwp.client.table.scan.Scan;
import io.qwp.client.table.scan.ScanStep;
import io.qwp.client.table.scan.TimeColumn;
import io.qwp.client.table.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Turns the batches of a scan into rows of a schema, which outlive the batches. */
final class RowReader {
  private final Scan scan;
  private final Schema schema;
  private final FieldReader[] fields;

  /** Where in a row each column of the scan goes. */
  private final int[] positions;

  /** Throws {@link IllegalArgumentException} if a field cannot hold its column. */
  RowReader(Scan scan, Schema schema, List<String> fetched, boolean lossy) {
    this.scan = scan;
    this.schema = schema;
    List<Column> columns = scan.columns();
    positions = fetched.stream().mapToInt(schema::indexOf).toArray();
    fields = new FieldReader[positions.length];
    Arrays.setAll(
        fields, i -> FieldReader.of(schema.getField(positions[i]), columns.get(i), lossy));
  }

  /** Takes the rows whose timestamps are before {@code end}, and releases the steps. */
  RowChunk read(List<ScanStep> steps, long end) {
    int capacity =
        steps.stream().flatMap(step -> step.runs().stream()).mapToInt(RowRun::size).sum();
    List<Row> rows = new ArrayList<>(capacity);
    long[] millis = new long[capacity];
    TimeColumn timeColumn = scan.relation().time().orElse(null);
    int timeIndex = scan.timeIndex();
    for (ScanStep step : steps) {
      for (RowRun run : step.runs()) {
        ColumnView[] columns = new ColumnView[fields.length];
        Arrays.setAll(columns, run.batch()::column);
        for (int row = run.from(); row < run.to(); row++) {
          long time =
              timeIndex < 0
                  ? Long.MIN_VALUE
                  : TimeColumn.valueAt(run.batch().column(timeIndex), row);
          if (time < end || end == Long.MAX_VALUE) {
            millis[rows.size()] = toMillis(timeColumn, time);
            rows.add(read(columns, row));
          }
        }
      }
      step.release();
    }
    return new RowChunk(rows, millis);
  }

  /** A row with no time gets Beam's earliest one. No time is beyond the global window. */
  static long toMillis(@Nullable TimeColumn column, long time) {
    long earliest = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
    if (column == null || time == Long.MIN_VALUE) {
      return earliest;
    }
    long latest = GlobalWindow.INSTANCE.maxTimestamp().getMillis();
    return Math.max(earliest, Math.min(latest, column.toEpochMillis(time)));
  }

  private Row read(ColumnView[] columns, int row) {
    Object[] values = new Object[schema.getFieldCount()];
    for (int i = 0; i < fields.length; i++) {
      try {
        if (!columns[i].isNull(row)) {
          values[positions[i]] = fields[i].read(columns[i], row);
        } else if (!schema.getField(positions[i]).getType().getNullable()) {
          throw new IllegalArgumentException("it is NULL, and the field is not nullable");
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "Cannot read a value of column '%s' of %s: %s."
                .formatted(schema.nameOf(positions[i]), scan.relation(), e.getMessage()),
            e);
      }
    }
    return Row.withSchema(schema).attachValues(values);
  }
}
