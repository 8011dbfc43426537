package io.qwp.benchmarks;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One timed run. Its clocks may be started and stopped on an engine's threads. */
public final class Trial {
  private static final Duration IDLE_WAIT = Duration.ofMillis(100);
  private static final int MAX_IDLE_WAITS = 15;

  private static volatile @Nullable Trial current;

  private final BenchServer server;
  private final Shape shape;
  private final String table;
  private final int rows;
  private volatile @Nullable Clocks started;
  private volatile @Nullable Clocks stopped;
  private volatile long checksum;

  private record Clocks(long wallNanos, long cpuNanos, long serverCpuNanos) {}

  private Trial(BenchServer server, Shape shape, String table, int rows) {
    this.server = server;
    this.shape = shape;
    this.table = table;
    this.rows = rows;
  }

  static Trial open(BenchServer server, Shape shape, String table, int rows) {
    Trial trial = new Trial(server, shape, table, rows);
    current = trial;
    return trial;
  }

  /** The trial under way, for functions that an engine has copied within this JVM. */
  public static Trial current() {
    return required(current, "no trial is open");
  }

  public BenchServer server() {
    return server;
  }

  public Shape shape() {
    return shape;
  }

  public String table() {
    return table;
  }

  public int rows() {
    return rows;
  }

  /** Creates the table for a writer that cannot: day partitions, WAL and no deduplication. */
  public void createPlainTable() {
    server
        .sql()
        .execute(
            "CREATE TABLE %s (%s) TIMESTAMP(%s) PARTITION BY DAY WAL"
                .formatted(
                    table,
                    shape.columns(shape.hasSymbols() ? "SYMBOL" : "VARCHAR", "LONG", "TIMESTAMP"),
                    Shape.TIMESTAMP));
  }

  /** Call just before the first row, or the query. */
  public void start() {
    started = now();
  }

  /** As {@link #start}, once the compiler has worked off what planning and start-up left it. */
  public void startWhenIdle() throws InterruptedException {
    for (int waits = 0; waits < MAX_IDLE_WAITS; waits++) {
      long before = cpuNanos(ProcessHandle.current());
      Thread.sleep(IDLE_WAIT.toMillis());
      if (cpuNanos(ProcessHandle.current()) - before < IDLE_WAIT.toNanos() / 4) {
        break;
      }
    }
    start();
  }

  public void finishRead(Checksum read) {
    stop();
    checksum = read.value();
  }

  void stop() {
    stopped = now();
  }

  long checksum() {
    return checksum;
  }

  Measurement measurement() {
    Clocks from = required(started, "the contender never started the clocks");
    Clocks to = required(stopped, "the contender never finished");
    return new Measurement(
        rows * 1e9 / (to.wallNanos - from.wallNanos),
        (double) (to.cpuNanos - from.cpuNanos) / rows,
        (double) (to.serverCpuNanos - from.serverCpuNanos) / rows);
  }

  private Clocks now() {
    return new Clocks(
        System.nanoTime(), cpuNanos(ProcessHandle.current()), cpuNanos(server.process()));
  }

  private static long cpuNanos(ProcessHandle process) {
    return process.info().totalCpuDuration().map(Duration::toNanos).orElseThrow();
  }

  private static <T> T required(@Nullable T value, String problem) {
    if (value == null) {
      throw new IllegalStateException(problem);
    }
    return value;
  }
}
