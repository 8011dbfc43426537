package io.qwp.beam.internal.read;

import io.qwp.beam.internal.types.RowAssembler;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.write.LossyKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Converts the batches of a scan to Beam rows. The rows are copies, so they stay valid after the
 * batches are released.
 */
final class RowReader {
  private final Scan scan;
  private final RowAssembler assembler;

  /** Throws {@link IllegalArgumentException} if a field cannot hold its column. */
  RowReader(Scan scan, Schema schema, List<String> fetched, Set<LossyKind> lossy) {
    this.scan = scan;
    assembler =
        new RowAssembler(schema, fetched, scan.columns(), scan.relation().toString(), lossy);
  }

  /** Converts the rows whose timestamps are before {@code end}, and releases the steps. */
  RowChunk read(List<ScanStep> steps, long end) {
    int capacity =
        steps.stream().flatMap(step -> step.runs().stream()).mapToInt(RowRun::size).sum();
    List<Row> rows = new ArrayList<>(capacity);
    long[] millis = new long[capacity];
    TimeColumn timeColumn = scan.relation().time().orElse(null);
    int timeIndex = scan.timeIndex();
    for (ScanStep step : steps) {
      for (RowRun run : step.runs()) {
        ColumnView[] columns = new ColumnView[scan.columns().size()];
        Arrays.setAll(columns, run.batch()::column);
        for (int row = run.from(); row < run.to(); row++) {
          long time =
              timeIndex < 0
                  ? Long.MIN_VALUE
                  : TimeColumn.valueAt(run.batch().column(timeIndex), row);
          if (time < end || end == Long.MAX_VALUE) {
            millis[rows.size()] = toMillis(timeColumn, time);
            rows.add(assembler.read(columns, row));
          }
        }
      }
      step.release();
    }
    return new RowChunk(rows, millis);
  }

  /**
   * Converts a row's time to a Beam timestamp within the global window. A row without a time gets
   * Beam's earliest timestamp.
   */
  static long toMillis(@Nullable TimeColumn column, long time) {
    long earliest = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
    if (column == null || time == Long.MIN_VALUE) {
      return earliest;
    }
    long latest = GlobalWindow.INSTANCE.maxTimestamp().getMillis();
    return Math.max(earliest, Math.min(latest, column.toEpochMillis(time)));
  }
}
