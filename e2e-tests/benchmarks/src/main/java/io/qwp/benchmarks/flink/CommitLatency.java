package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.BenchServer;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times each commit of a job that writes 100,000 trades a second, from the JobManager's record of
 * the completed checkpoint until the committer has the server's acknowledgement.
 */
public final class CommitLatency {
  private static final int ROWS_PER_SECOND = 100_000;
  private static final int WARM_UP_COMMITS = 10;
  private static final int COMMITS = 120;

  private CommitLatency() {}

  public static void print() throws Exception {
    Shape.TRADES.prepare();
    FlinkJobs.startCluster(Gauges.reporter());
    try (BenchServer server = new BenchServer()) {
      Trial trial = Trial.open(server, Shape.TRADES, "paced", Integer.MAX_VALUE);
      String paced = BenchTableFactory.paced(ROWS_PER_SECOND);
      FlinkJobs.Job job =
          FlinkJobs.start(
              FlinkJobs.table("origin", Shape.TRADES.flinkColumns(), paced),
              FlinkWrites.qwpTarget(trial),
              FlinkJobs.COPY);
      long[] millis = watch(job);
      job.cancel();
      System.out.printf(
          Locale.ROOT,
          "%d commits at %,d rows/s: median %d ms, p99 %d ms, slowest %d ms%n",
          COMMITS,
          ROWS_PER_SECOND,
          millis[COMMITS / 2],
          millis[(int) Math.ceil(COMMITS * 0.99) - 1],
          millis[COMMITS - 1]);
    }
  }

  /** The latencies in ascending order. */
  private static long[] watch(FlinkJobs.Job job) throws Exception {
    long[] millis = new long[WARM_UP_COMMITS + COMMITS];
    for (int seen = 0; seen < millis.length; Thread.sleep(100)) {
      job.requireRunning();
      long completed = Gauges.value("lastCheckpointCompletedTimestamp");
      long committed = System.currentTimeMillis() - Gauges.value("millisSinceLastCommit");
      // Between a commit and the next checkpoint, both gauges speak of the same one.
      if (Gauges.value("lastCompletedCheckpointId") > seen && committed >= completed) {
        millis[seen++] = committed - completed;
      }
    }
    return Arrays.stream(millis).skip(WARM_UP_COMMITS).sorted().toArray();
  }
}
