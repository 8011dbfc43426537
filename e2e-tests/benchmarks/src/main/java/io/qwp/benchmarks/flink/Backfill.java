package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.BenchServer;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * Writes trades in random order as fast as the sink takes them, which is faster than the server can
 * apply them, and prints the backlog as time passes.
 */
public final class Backfill {
  private static final Duration EVERY = Duration.ofSeconds(30);

  private Backfill() {}

  public static void print(Duration duration) throws Exception {
    Shape.SHUFFLED.prepare();
    FlinkJobs.startCluster(Gauges.reporter());
    try (BenchServer server = new BenchServer()) {
      Trial trial = Trial.open(server, Shape.SHUFFLED, "backfill", Integer.MAX_VALUE);
      FlinkJobs.Job job =
          FlinkJobs.start(
              FlinkJobs.table(
                  "origin", trial.shape().flinkColumns(), BenchTableFactory.GENERIC_ROWS),
              FlinkWrites.qwpTarget(trial),
              FlinkJobs.COPY);
      for (Duration at = EVERY; at.compareTo(duration) <= 0; at = at.plus(EVERY)) {
        Thread.sleep(EVERY.toMillis());
        job.requireRunning();
        List<Object> table =
            server
                .sql()
                .query(
                    "SELECT table_row_count, wal_pending_row_count FROM tables() WHERE table_name = 'backfill'")
                .get(0);
        System.out.printf(
            Locale.ROOT,
            "%4d s: %,13d rows applied, %,12d waiting in the WAL, applyLagMillis %,d%n",
            at.toSeconds(),
            (Long) table.get(0),
            (Long) table.get(1),
            Gauges.value("applyLagMillis"));
      }
      job.cancel();
    }
  }
}
