package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.BenchServer;
import io.qwp.examples.LocalFlink;
import io.qwp.flink.source.QwpSource;
import io.qwp.testkit.HttpSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Measures the cost of following a table that grows by 100,000 rows a second, of which 1% are up to
 * five seconds late. The arguments are the table's size in millions of rows, and the seconds of
 * growth to measure.
 *
 * <p>The writes and the visibility checks use the engine's own HTTP port. The CPU time of the
 * server's QWP threads, as Linux reports it, is therefore caused by the reader alone.
 */
public final class FollowCost {
  private static final int COMMIT_ROWS = 10_000;
  private static final long COMMIT_NANOS = Duration.ofMillis(100).toNanos();
  private static final int WARM_UP_COMMITS = 100;
  private static final int FILL_ROWS = 5_000_000;
  private static final int CATCH_UPS = 5;
  private static final Duration IDLE = Duration.ofSeconds(10);

  /**
   * Inserts rows 10 microseconds apart, starting in 2026. The first argument is how late each row
   * is.
   */
  private static final String INSERT =
      """
      INSERT INTO ticks SELECT id, rnd_symbol(100, 4, 8, 0), rnd_double(),
        (1767225600000000 + id * 10 - %s)::TIMESTAMP
      FROM (SELECT x - 1 + %d id FROM long_sequence(%d))""";

  private static final String SOME_LATE =
      "CASE WHEN id % 100 = 0 THEN rnd_long(1, 5000000, 0) ELSE 0 END";

  private final BenchServer server;
  private final LocalFlink flink;
  private final MiniCluster cluster;
  private final HttpSql sql;
  private final long stored;
  private final int commits;

  private FollowCost(BenchServer server, LocalFlink flink, long stored, int seconds)
      throws Exception {
    this.server = server;
    this.flink = flink;
    this.cluster = flink.startCluster(new Configuration());
    this.sql = () -> server.http().substring("http://".length());
    this.stored = stored;
    this.commits = WARM_UP_COMMITS + 10 * seconds;
  }

  public static void main(String[] args) throws Exception {
    long millions = args.length > 0 ? Long.parseLong(args[0]) : 100;
    int seconds = args.length > 1 ? Integer.parseInt(args[1]) : 30;
    try (BenchServer server = new BenchServer();
        LocalFlink flink = new LocalFlink()) {
      new FollowCost(server, flink, millions * 1_000_000, seconds).run();
    }
  }

  private void run() throws Exception {
    sql.execute(
        "CREATE TABLE ticks (id LONG, sym SYMBOL, price DOUBLE, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY HOUR WAL");
    for (long id = 0; id < stored; id += FILL_ROWS) {
      sql.execute(INSERT.formatted("0", id, Math.min(FILL_ROWS, stored - id)));
      sql.awaitApplied("ticks");
    }
    print("table: %,d rows", stored);
    JobID job = catchUp();
    grow();
    double cpu = qwpCpuSeconds();
    TimeUnit.NANOSECONDS.sleep(IDLE.toNanos());
    print(
        "idle: %.2f%% of a server core", 100 * (qwpCpuSeconds() - cpu) / (double) IDLE.toSeconds());
    long bytes =
        cluster
            .getArchivedExecutionGraph(job)
            .get()
            .getCheckpointStatsSnapshot()
            .getSummaryStats()
            .getStateSizeStats()
            .getMaximum();
    print("largest checkpoint: %.1f MB", (double) bytes / 1e6);
    cluster.cancelJob(job).get();
  }

  /** Times bounded and continuous reads alternately, and leaves the last continuous one running. */
  private JobID catchUp() throws Exception {
    double[] bounded = {Double.MAX_VALUE, Double.MAX_VALUE};
    double[] continuous = bounded.clone();
    for (int i = 1; ; i++) {
      cluster.requestJobResult(read(false, bounded)).get();
      JobID job = read(true, continuous);
      if (i == CATCH_UPS) {
        print("bounded read: %.2f s, %.2f s of CPU", bounded[0], bounded[1]);
        print(
            "catching up: %.2f s (%+.0f%%), %.2f s of CPU",
            continuous[0], 100 * (continuous[0] / bounded[0] - 1), continuous[1]);
        return job;
      }
      cluster.cancelJob(job).get();
      cluster.requestJobResult(job).get();
    }
  }

  /**
   * Runs a job until it has emitted the stored rows, and updates the best elapsed and CPU seconds.
   */
  private JobID read(boolean continuous, double[] best) throws Exception {
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(
            flink
                .configuration()
                .set(PipelineOptions.OBJECT_REUSE, true)
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(1)));
    env.fromSource(
            QwpSource.builder()
                .setUrl(server.qwp())
                .setTable("ticks")
                .setContinuous(continuous)
                .buildRowData(),
            WatermarkStrategy.noWatermarks(),
            "ticks")
        .filter(Arrivals.expect(stored, commits, COMMIT_ROWS))
        .sinkTo(new DiscardingSink<>());
    long start = System.nanoTime();
    double cpu = ownCpuSeconds();
    JobID job = cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    cluster.requestJobResult(job).thenAccept(Arrivals::onJobEnd).isDone();
    Arrivals.awaitStored();
    best[0] = Math.min(best[0], (double) (System.nanoTime() - start) / 1e9);
    best[1] = Math.min(best[1], ownCpuSeconds() - cpu);
    return job;
  }

  private void grow() throws Exception {
    CompletableFuture<long[]> visible = CompletableFuture.supplyAsync(this::watchVisibility);
    long start = System.nanoTime();
    long measuredFrom = start;
    double cpu = 0;
    double ownCpu = 0;
    for (int commit = 0; commit < commits; commit++) {
      TimeUnit.NANOSECONDS.sleep(start + commit * COMMIT_NANOS - System.nanoTime());
      if (commit == WARM_UP_COMMITS) {
        measuredFrom = System.nanoTime();
        cpu = qwpCpuSeconds();
        ownCpu = ownCpuSeconds();
      }
      sql.execute(INSERT.formatted(SOME_LATE, stored + (long) commit * COMMIT_ROWS, COMMIT_ROWS));
    }
    double seconds = (double) (System.nanoTime() - measuredFrom) / 1e9;
    print(
        "growing by %,.0f rows/s: %.1f%% of a server core, and %.0f%% of one for Flink and this benchmark",
        (double) (commits - WARM_UP_COMMITS) * COMMIT_ROWS / seconds,
        100 * (qwpCpuSeconds() - cpu) / seconds,
        100 * (ownCpuSeconds() - ownCpu) / seconds);
    long[] emitted = Arrivals.awaitCommits();
    long[] shown = visible.get();
    long[] millis = new long[commits - WARM_UP_COMMITS];
    Arrays.setAll(
        millis, i -> (emitted[WARM_UP_COMMITS + i] - shown[WARM_UP_COMMITS + i]) / 1_000_000);
    Arrays.sort(millis);
    print(
        "from a commit being visible to its last row: median %d ms, p99 %d ms, slowest %d ms",
        millis[millis.length / 2],
        millis[(int) Math.ceil(millis.length * 0.99) - 1],
        millis[millis.length - 1]);
  }

  /** Returns, for each commit, the last time at which a query did not see it yet. */
  private long[] watchVisibility() {
    long[] nanos = new long[commits];
    long before = System.nanoTime();
    for (int seen = 0; seen < commits; LockSupport.parkNanos(10_000_000)) {
      long now = System.nanoTime();
      long visible = (sql.queryLong("SELECT count() FROM ticks") - stored) / COMMIT_ROWS;
      for (; seen < visible; seen++) {
        nanos[seen] = before;
      }
      before = now;
    }
    return nanos;
  }

  private double qwpCpuSeconds() throws IOException {
    long nanos = 0;
    try (Stream<Path> threads = Files.list(Path.of("/proc", "" + server.process().pid(), "task"))) {
      for (Path thread : threads.toList()) {
        try {
          if (Files.readString(thread.resolve("comm")).startsWith("qwp-server")) {
            nanos += Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
          }
        } catch (NoSuchFileException ended) {
          // Another thread has ended. The reader's own thread lives as long as its job.
        }
      }
    }
    return (double) nanos / 1e9;
  }

  private static double ownCpuSeconds() {
    return (double) ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
