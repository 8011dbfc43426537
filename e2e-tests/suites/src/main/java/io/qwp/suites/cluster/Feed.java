package io.qwp.suites.cluster;

import io.qwp.testkit.HttpSql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * The jobs' input, made without the connector: the ids from 0 upwards, as files and as rows of the
 * table {@code feed}. It grows on a thread of its own.
 */
final class Feed {
  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_MILLIS = 500;

  /** On a busy machine, a feed that ran on ahead would make each recovery longer than the last. */
  private static final int MAX_LEAD_ROWS = 6 * BATCH_ROWS;

  /** The timestamp is that of {@link #time}. */
  private static final String INSERT =
      """
      INSERT INTO feed SELECT id, 's' || (id %% 997), id * 0.25,
        CASE WHEN id %% 5 = 0 THEN NULL ELSE 'n' || id END,
        (CASE WHEN id %% 5000 = 4999 THEN 7384608000000000 + id
          WHEN id %% 500 = 499 THEN id / 500 * 7919 %% 1000 * id / 7000 * 1000
          WHEN id %% 20 = 19 AND id > 1500 THEN (id - id * 31 %% 1500) / 7 * 1000
          ELSE id / 7 * 1000 END)::TIMESTAMP
      FROM (SELECT x + %d - 1 AS id FROM long_sequence(%d))""";

  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Path directory;
  private final HttpSql sql;
  private final ForeignWriter foreign;
  private long rows;
  private long insertedRows;
  private long limit = MAX_LEAD_ROWS;

  Feed(Path directory, HttpSql sql, ForeignWriter foreign) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.sql = sql;
    this.foreign = foreign;
    // With these keys, a batch whose reply was lost can be sent again.
    sql.execute(
        """
        CREATE TABLE feed (id LONG, sym SYMBOL, price DOUBLE, note VARCHAR, ts TIMESTAMP)
        TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, id)""");
  }

  /**
   * A row's timestamp in the table. Seven rows share one, so most batches end within it. One row in
   * 20 is a little late, one in 500 lands anywhere in the history, and one in 5,000 is dated 2204.
   */
  static long time(long id) {
    if (id % 5000 == 4999) {
      return 7_384_608_000_000_000L + id;
    }
    if (id % 500 == 499) {
      return id / 500 * 7919 % 1000 * id / 7000 * 1000;
    }
    return (id % 20 == 19 && id > 1500 ? id - id * 31 % 1500 : id) / 7 * 1000;
  }

  Path directory() {
    return directory;
  }

  /** Starts to grow, but stays near the number of rows that the fastest job has stored. */
  @SuppressWarnings("FutureReturnValueIgnored") // A feed that has failed stops all progress.
  void start(LongSupplier stored) {
    thread.scheduleWithFixedDelay(() -> grow(stored), 0, BATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Ends the input, and returns how many ids it has. */
  long finish() {
    thread.shutdown();
    Wait.until("the feed has stopped", thread::isTerminated);
    Wait.until("the table feed is complete", this::insertMissingRows);
    return rows;
  }

  void abandon() {
    thread.shutdownNow();
  }

  /** Runs the action while nothing is fed, and queries see all that was. */
  synchronized void whilePaused(Runnable action) {
    Wait.until("the table feed is complete", this::insertMissingRows);
    sql.awaitApplied("feed");
    action.run();
  }

  private synchronized void grow(LongSupplier stored) {
    try {
      if (rows >= limit) {
        limit = stored.getAsLong() + MAX_LEAD_ROWS;
      }
    } catch (UncheckedIOException | IllegalStateException serverIsDown) {
      return;
    }
    if (rows < limit) {
      addBatch();
    }
    insertMissingRows();
    foreign.writeBatch();
  }

  private void addBatch() {
    try {
      // Written elsewhere, so that Flink never meets half a file.
      Path next = directory.resolveSibling("next.csv");
      Files.write(
          next, LongStream.range(rows, rows + BATCH_ROWS).mapToObj(Long::toString).toList());
      Files.move(next, directory.resolve(rows + ".csv"), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rows += BATCH_ROWS;
  }

  private boolean insertMissingRows() {
    try {
      for (; insertedRows < rows; insertedRows += BATCH_ROWS) {
        sql.execute(INSERT.formatted(insertedRows, BATCH_ROWS));
      }
      return true;
    } catch (UncheckedIOException | IllegalStateException serverIsDown) {
      return false;
    }
  }
}
