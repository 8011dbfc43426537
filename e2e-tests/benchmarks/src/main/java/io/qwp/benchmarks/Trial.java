package io.qwp.benchmarks;

import io.qwp.testkit.HttpSql;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One timed run. Its clocks may be started and stopped on an engine's threads. */
public final class Trial {
  private static final Duration IDLE_WAIT = Duration.ofMillis(100);
  private static final int MAX_IDLE_WAITS = 15;

  private static volatile @Nullable Trial current;

  private final BenchServer server;
  private final Shape shape;
  private final String[] tables;
  private final int rows;
  private final CompletableFuture<@Nullable Void> finished = new CompletableFuture<>();
  private volatile @Nullable Clocks started;
  private volatile @Nullable Clocks stopped;
  private volatile long checksum;
  private final AtomicLong blocks = new AtomicLong();

  private record Clocks(long wallNanos, long cpuNanos, long serverCpuNanos) {}

  private Trial(BenchServer server, Shape shape, String table, int rows) {
    this.server = server;
    this.shape = shape;
    tables = new String[shape.tables()];
    Arrays.setAll(tables, i -> i == 0 ? table : table + "_" + i);
    this.rows = rows;
  }

  public static Trial open(BenchServer server, Shape shape, String table, int rows) {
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
    return tables[0];
  }

  public String table(long row) {
    return tables.length == 1 ? tables[0] : tables[(int) (row % tables.length)];
  }

  public List<String> tables() {
    return List.of(tables);
  }

  public int rows() {
    return rows;
  }

  /** Creates the tables with day partitions and WAL. They deduplicate only if rows have a key. */
  public void createTables() {
    create(shape.questDbColumns(), shape.keyColumns());
  }

  /** Creates them as an exactly-once writer would for rows with no key, to keep that untimed. */
  public void createTablesWithRowIds() {
    create(shape.questDbColumns() + ", _qwp_id LONG", List.of());
  }

  public void ensureIndex(String column) {
    HttpSql sql = server.sql();
    if (sql.queryLong("SELECT count() FROM table_columns('" + table() + "') WHERE indexed") == 0) {
      sql.execute("ALTER TABLE " + table() + " ALTER COLUMN " + column + " ADD INDEX");
      sql.awaitApplied(table());
    }
  }

  private void create(String columns, List<String> keys) {
    String dedup = keys.isEmpty() ? "" : " DEDUP UPSERT KEYS(" + String.join(", ", keys) + ")";
    for (String table : tables) {
      server
          .sql()
          .execute(
              "CREATE TABLE %s (%s) TIMESTAMP(%s) PARTITION BY DAY WAL%s"
                  .formatted(table, columns, Shape.TIMESTAMP, dedup));
    }
  }

  /** Numbers blocks of rows, so that parallel subtasks advance through time together. */
  public long nextBlock() {
    return blocks.getAndIncrement();
  }

  /** Call just before the first row, or the query. */
  public void start() {
    started = now();
  }

  /**
   * Like {@link #start}, but first waits until the JIT compiler is idle after planning and
   * start-up.
   */
  public synchronized void startWhenIdle() throws InterruptedException {
    if (started != null) {
      return;
    }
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
    finished.complete(null);
  }

  /** Completes when a reader has all rows. */
  public CompletableFuture<?> finished() {
    return finished;
  }

  public void stop() {
    stopped = now();
  }

  public long checksum() {
    return checksum;
  }

  Speed speed() {
    Clocks from = required(started, "the contender never started the clocks");
    Clocks to = required(stopped, "the contender never finished");
    return new Speed(
        rows * 1e9 / (to.wallNanos - from.wallNanos),
        (double) (to.cpuNanos - from.cpuNanos) / rows,
        (double) (to.serverCpuNanos - from.serverCpuNanos) / rows,
        0);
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
