package io.qwp.benchmarks.flink;

import static io.qwp.benchmarks.flink.FlinkJobs.table;

import io.qwp.benchmarks.Checksum;
import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.table.data.RowData;

/**
 * A batch query that filters trades and aggregates them by instrument, and the sink of its answer.
 */
final class FilteredTotals implements SinkWriter<RowData> {
  private static final double LEAST_AMOUNT = 5000;

  private final Checksum checksum = new Checksum();

  /** Timed from its submission, as the sink of a batch job starts only when the scan has ended. */
  static void run(Trial trial, String source) throws Exception {
    Shape shape = trial.shape();
    FlinkJobs.Job job =
        FlinkJobs.start(
            table("origin", shape.flinkColumns(), source),
            table("target", "instrument STRING, n BIGINT, high DOUBLE", BenchTableFactory.TOTALS),
            ("INSERT INTO target SELECT instrument, COUNT(*), MAX(price) FROM origin"
                    + " WHERE side = '%s' AND amount > %sE0 GROUP BY instrument")
                .formatted(shape.symbols(1).get(0), LEAST_AMOUNT));
    trial.start();
    job.await();
    if (trial.checksum() != expected(shape, trial.rows())) {
      throw new IllegalStateException("The query gave wrong totals.");
    }
  }

  private static long expected(Shape shape, int rows) {
    Checksum expected = new Checksum();
    Map<Integer, Double> highs = new HashMap<>();
    for (int row = 0; row < rows; row++) {
      if (shape.symbolIndex(1, row) == 0 && Numbers.doubleValue(1, row) > LEAST_AMOUNT) {
        expected.add(1L);
        highs.merge(shape.symbolIndex(0, row), Numbers.doubleValue(0, row), Math::max);
      }
    }
    highs.values().forEach(high -> expected.add((double) high));
    return expected.value();
  }

  @Override
  public void write(RowData row, Context context) {
    checksum.add(row.getLong(1));
    checksum.add(row.getDouble(2));
  }

  @Override
  public void flush(boolean endOfInput) {
    if (endOfInput) {
      Trial.current().finishRead(checksum);
    }
  }

  @Override
  public void close() {}
}
