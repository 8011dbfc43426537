package io.qwp.client.table.scan.internal.position;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.ScanFixture;
import io.qwp.client.table.scan.internal.TailPlanner;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;

/** A table to follow, whose writes are applied when the call returns. */
public abstract class TailFixture extends ScanFixture {
  public static final long HOUR = Duration.ofHours(1).toNanos() / 1_000;
  static final long DAY = 24 * HOUR;

  /** In the year 2204. */
  static final long FUTURE = 85_470 * DAY;

  /**
   * The long interval makes the tail ask for a pause after each round, which shows a test where the
   * round ends.
   */
  public TailSettings settings = TailSettings.DEFAULT.withPollInterval(Duration.ofHours(1));

  public List<String> columns = List.of();
  public List<String> filters = List.of();
  public String followed = table;

  /** A second client for statements, because the reader's own may be in the middle of a query. */
  private final QwpQueryClient other = QwpQueryClient.fromConfig(SERVER.url());

  @AfterEach
  void closeOtherClient() {
    other.close();
  }

  /** Creates a table of id, v and ts. */
  public void create(String options) {
    SERVER.execute(
        "CREATE TABLE %s (id LONG, v LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY %s"
            .formatted(table, options));
  }

  public void createKeyed() {
    create("WAL DEDUP UPSERT KEYS(ts, id)");
  }

  /** Runs a statement in which %s is the table. */
  public void run(String sql) {
    other.execute(sql.replace("%s", table));
    SERVER.awaitApplied(table);
  }

  /** Adds rows with ids from {@code firstId}; {@code time} is an expression in x, from 1. */
  public void write(long firstId, long rows, long value, String time) {
    run(
        "INSERT INTO %s (id, v, ts) SELECT x + "
            + "%d, %d, cast(%s AS TIMESTAMP) FROM long_sequence(%d)"
                .formatted(firstId - 1, value, time, rows));
  }

  public void write(long firstId, long rows, String time) {
    write(firstId, rows, 0, time);
  }

  public ReadRequest.Resolved read() {
    return new ReadRequest(followed, null, null, filters, null, null, true, false, settings)
        .resolve(other, columns, List.of());
  }

  /** Starts a read from the first row, whose history has several ranges if it is long enough. */
  public Follower start(Limits limits) {
    settings = settings.withRecentRows(limits.recentRows());
    ReadRequest.Resolved read = read();
    TailPlanner planner = new TailPlanner(client, read.scan(), read.tail());
    return new Follower(client, read, limits, Follower.positionsOf(planner.fromStart(2, 3)));
  }

  public Follower start() {
    return start(Limits.of(settings));
  }

  Follower startAtLatest(Limits limits) {
    settings = settings.withRecentRows(limits.recentRows());
    ReadRequest.Resolved read = read();
    TailPlanner planner = new TailPlanner(client, read.scan(), read.tail());
    return new Follower(client, read, limits, Follower.positionsOf(planner.fromLatest()));
  }

  static long[] ids(long first, long last) {
    return LongStream.rangeClosed(first, last).toArray();
  }
}
