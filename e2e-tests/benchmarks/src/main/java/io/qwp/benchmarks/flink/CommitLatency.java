package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.BenchServer;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/**
 * Times each commit of a job that writes 100,000 trades a second, from the JobManager's record of
 * the completed checkpoint until the committer has the server's acknowledgement.
 */
public final class CommitLatency implements MetricReporterFactory, MetricReporter {
  private static final int ROWS_PER_SECOND = 100_000;
  private static final int WARM_UP_COMMITS = 10;
  private static final int COMMITS = 120;
  private static final Map<String, Metric> METRICS = new ConcurrentHashMap<>();

  public static void print() throws Exception {
    Shape.TRADES.prepare();
    FlinkJobs.startCluster(
        Configuration.fromMap(
            Map.of("metrics.reporter.bench.factory.class", CommitLatency.class.getName())));
    try (BenchServer server = new BenchServer(false)) {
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
      if (job.end().isDone()) {
        job.await();
        throw new IllegalStateException("The job ended early.");
      }
      long completed = gauge("lastCheckpointCompletedTimestamp");
      long committed = System.currentTimeMillis() - gauge("millisSinceLastCommit");
      // Between a commit and the next checkpoint, both gauges speak of the same one.
      if (gauge("lastCompletedCheckpointId") > seen && committed >= completed) {
        millis[seen++] = committed - completed;
      }
    }
    return Arrays.stream(millis).skip(WARM_UP_COMMITS).sorted().toArray();
  }

  private static long gauge(String name) {
    return METRICS.get(name) instanceof Gauge<?> gauge
        ? ((Number) gauge.getValue()).longValue()
        : -1;
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    METRICS.put(name, metric);
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

  @Override
  public void close() {}
}
