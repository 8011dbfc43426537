package io.qwp.client.check;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.Row;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Target;
import io.qwp.client.egress.Completion;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.egress.internal.ServerParameters;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import io.qwp.client.types.QwpType;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The connection to the server being checked, and the scratch tables created on it. Closing drops
 * the tables.
 */
final class Scratch implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The designated timestamp of every row that {@link #rows} makes. */
  private static final long MICROS = 1_700_000_000_000_000L;

  private final QwpConfig config;
  private final Duration longestWait;
  private final QwpQueryClient queries;
  private final String prefix =
      "_qwp_check_" + Long.toString(ThreadLocalRandom.current().nextLong() >>> 1, 36) + "_";

  /** The DROP statements to run at the end, newest first. */
  private final Deque<String> drops = new ArrayDeque<>();

  private final List<String> leftovers = new ArrayList<>();
  private int names;

  /**
   * Connects to the primary. Checks that wait for a server timeout wait no longer than {@code
   * longestWait}.
   */
  Scratch(QwpConfig given, Duration longestWait) {
    config =
        given.toBuilder()
            .set(Keys.TARGET, Target.PRIMARY)
            .set(Keys.FAILOVER, false)
            .set(Keys.QUERY_TIMEOUT_MS, PATIENCE.toMillis())
            .set(Keys.KEEPALIVE_INTERVAL_MILLIS, 0L)
            .unset(Keys.FLUSH_WAIT)
            .unset(Keys.DURABLE_ACK)
            .build();
    this.longestWait = longestWait;
    queries = QwpQueryClient.fromConfig(config);
  }

  QwpConfig config() {
    return config;
  }

  Duration longestWait() {
    return longestWait;
  }

  QwpQueryClient queries() {
    return queries;
  }

  <R> R withQueries(Function<QwpQueryClient, R> work) {
    return work.apply(queries);
  }

  Tables tables() {
    return new Tables(queries);
  }

  ServerParameters parameters() {
    return ServerParameters.read(queries::query);
  }

  IngressConnection connect() {
    return connect(config);
  }

  IngressConnection connect(QwpConfig settings) {
    return IngressConnection.open(Connector.forIngress(settings, ConnectHooks.none()), settings);
  }

  /** A name for a TABLE or a LIVE VIEW, which is dropped at the end if it exists. */
  synchronized String name(String kind) {
    String name = prefix + names++;
    drops.push("DROP " + kind + " IF EXISTS " + name);
    return name;
  }

  /** Creates a WAL table with these columns and the designated timestamp {@code ts}. */
  String table(String columns) {
    return table(columns, "");
  }

  String table(String columns, String clauses) {
    String name = name("TABLE");
    execute(
        "CREATE TABLE %s (%s, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL %s"
            .formatted(name, columns, clauses));
    return name;
  }

  /** Runs a statement that this server may not know, and returns false if it does not. */
  boolean understands(Runnable statement) {
    try {
      statement.run();
      return true;
    } catch (QueryException e) {
      if (e.status() != ServerStatus.PARSE_ERROR) {
        throw e;
      }
      return false;
    }
  }

  Completion execute(String sql) {
    return queries.execute(sql);
  }

  List<Row> select(String sql) {
    try (QueryResult result = queries.query(sql)) {
      return result.toList();
    }
  }

  /** The first value of the first row. */
  @Nullable Object value(String sql) {
    List<Row> rows = select(sql);
    return rows.isEmpty() ? null : rows.get(0).getObject(0);
  }

  /**
   * Runs {@link #value} once the table's commits are visible. {@code %s} in the SQL stands for the
   * table.
   */
  @Nullable Object applied(String table, String sql) {
    tables().awaitApplied(table, PATIENCE);
    return value(sql.formatted(table));
  }

  @Nullable Object count(String table) {
    return applied(table, "SELECT count() FROM %s");
  }

  /** Rows with the same value of the LONG column {@code v}. */
  static TableBuffer rows(String table, int count, long value) {
    return rows(table, count, QwpType.LONG, column -> column.appendLong(value));
  }

  static TableBuffer rows(String table, int count, QwpType type, Consumer<ColumnBuffer> value) {
    TableBuffer rows = new TableBuffer(table, new SymbolInterner());
    for (int row = 0; row < count; row++) {
      value.accept(rows.rowColumn("v", type));
      rows.rowColumn(TableBuffer.DESIGNATED_TIMESTAMP, QwpType.TIMESTAMP)
          .appendTimestamp(MICROS, QwpType.TIMESTAMP);
      rows.commitRow();
    }
    return rows;
  }

  /** Sends rows as deferred frames. */
  static void hold(IngressConnection connection, TableBuffer rows) {
    new FrameCutter(new FrameEncoder())
        .cut(
            List.of(rows),
            0,
            connection.maxFrameBytes(),
            true,
            frame -> connection.send(frame, rows.symbols().entries()));
  }

  static void commit(IngressConnection connection) {
    connection.awaitAcknowledged(connection.commit(), PATIENCE);
  }

  /** Commits rows on a connection of their own. */
  void write(TableBuffer rows) {
    try (IngressConnection connection = connect()) {
      hold(connection, rows);
      commit(connection);
    }
  }

  /** The DROP statements that failed on closing, each with its error. */
  synchronized List<String> leftovers() {
    return List.copyOf(leftovers);
  }

  /** Any thread may call this, even while a check runs. */
  @Override
  public synchronized void close() {
    queries.close();
    try (QwpQueryClient cleaner = QwpQueryClient.builder(config).buildUnconnected()) {
      while (!drops.isEmpty()) {
        String drop = drops.pop();
        try {
          cleaner.execute(drop);
        } catch (QwpException e) {
          if (mayExist(drop.substring(drop.lastIndexOf(' ') + 1), cleaner)) {
            leftovers.add(drop + ";  -- " + e.getMessage());
          }
        }
      }
    }
  }

  private static boolean mayExist(String name, QwpQueryClient client) {
    try {
      return new Tables(client).describe(name).isPresent();
    } catch (QwpException unknown) {
      return true;
    }
  }
}
