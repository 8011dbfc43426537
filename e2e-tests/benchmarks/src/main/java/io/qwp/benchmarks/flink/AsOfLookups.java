package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.BenchServer;
import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.schema.internal.Tables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;

/**
 * Joins each trade with the quote at its time, once with {@code lookup.as-of-column} and once with
 * a prepared JDBC query for each trade. Both get the same stream of trades, of which JDBC takes the
 * first tenth so that the runs last about as long. Every run's answers are checked. An argument of
 * up to 1 scales the number of trades.
 */
public final class AsOfLookups {
  private static final int QUOTES = 10_001_000;
  private static final int QUOTES_PER_TRADE = 5;
  private static final int MOST_TRADES = 2_000_000;
  private static final int SYMBOLS = 100;
  private static final int RUNS = 5;
  private static final long START_MILLIS = 1_704_067_200_000L;
  private static final LongAdder BIDS = new LongAdder();

  private AsOfLookups() {}

  public static void main(String[] args) throws Exception {
    double scale = args.length == 0 ? 1 : Double.parseDouble(args[0]);
    try (BenchServer server = BenchServer.withDefaultWorkers(false)) {
      fill(server);
      String asOf =
          "SELECT q.bid FROM trades t JOIN quotes FOR SYSTEM_TIME AS OF t.seen q ON q.sym = t.sym AND q.as_of = t.ts";
      double jdbc =
          measure(
              "JDBC",
              server,
              "SELECT jdbc_bid(sym, ms) bid FROM trades",
              MOST_TRADES * scale / 10,
              100);
      for (int capacity : new int[] {100, 1000}) {
        String name = "as-of, buffer-capacity " + capacity;
        double ours = measure(name, server, asOf, MOST_TRADES * scale, capacity);
        System.out.printf(Locale.ROOT, "  %.1fx JDBC%n", ours / jdbc);
      }
    } finally {
      FlinkJobs.stopCluster();
    }
    System.exit(0);
  }

  /** Writes one quote each millisecond, cycling through the symbols. */
  private static void fill(BenchServer server) {
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.qwp())) {
      client.execute(
          "CREATE TABLE quotes AS (SELECT ('S' || (x %% %d))::SYMBOL sym, x bid, ((%d + x) * 1000)::TIMESTAMP ts FROM long_sequence(%d)) TIMESTAMP(ts) PARTITION BY DAY WAL"
              .formatted(SYMBOLS, START_MILLIS, QUOTES));
      new Tables(client).awaitApplied("quotes", Duration.ofMinutes(5));
    }
  }

  /** Prints and returns the median rate in trades per second, excluding a warm-up run. */
  private static double measure(
      String name, BenchServer server, String query, double count, int capacity) throws Exception {
    int trades = (int) count;

    long expected = 0;
    for (long id = 0; id < trades; id++) {
      long millis = SYMBOLS + id * QUOTES_PER_TRADE;
      expected += millis - Math.floorMod(millis - id * 7, SYMBOLS);
    }
    double[] rates = new double[RUNS + 1];
    for (int run = 0; run < rates.length; run++) {
      BIDS.reset();
      FlinkJobs.Job job = FlinkJobs.start(job(server, query, trades, capacity));
      long start = System.nanoTime();
      job.await();
      rates[run] = trades * 1e9 / (System.nanoTime() - start);
      if (BIDS.sum() != expected) {
        throw new IllegalStateException(name + " found the wrong quotes.");
      }
    }
    double median = Arrays.stream(rates).skip(1).sorted().toArray()[RUNS / 2];
    System.out.printf(Locale.ROOT, "%s: %,.0f trades/s%n", name, median);
    return median;
  }

  private static StreamExecutionEnvironment job(
      BenchServer server, String query, int trades, int capacity) throws Exception {
    StreamExecutionEnvironment env = FlinkJobs.newEnvironment();
    StreamTableEnvironment sql = StreamTableEnvironment.create(env);
    sql.getConfig().set("table.exec.async-lookup.buffer-capacity", String.valueOf(capacity));
    sql.createTemporaryFunction("jdbc_bid", new JdbcBid(server.jdbc()));
    sql.createTemporaryFunction("tally", new Tally());
    sql.createTemporaryView("ids", env.fromSequence(0, trades - 1));
    sql.executeSql(
        "CREATE TEMPORARY VIEW trades AS SELECT *, TO_TIMESTAMP_LTZ(ms, 3) ts, PROCTIME() seen FROM (SELECT 'S' || CAST(MOD(f0 * 7, %d) AS STRING) sym, %d + f0 * %d ms FROM ids)"
            .formatted(SYMBOLS, START_MILLIS + SYMBOLS, QUOTES_PER_TRADE));
    sql.executeSql(
        FlinkJobs.table(
            "quotes",
            "sym STRING, bid BIGINT, as_of TIMESTAMP_LTZ(3)",
            "'connector' = 'qwp', 'url' = '%s', 'lookup.as-of-column' = 'as_of'"
                .formatted(server.qwp())));
    sql.executeSql(FlinkJobs.table("target", "bid BIGINT", "'connector' = 'blackhole'"));
    sql.createStatementSet()
        .addInsertSql("INSERT INTO target SELECT tally(bid) FROM (" + query + ")")
        .attachAsDataStream();
    return env;
  }

  /** Sums the joined bids, so that each run can be checked. */
  public static final class Tally extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public Long eval(Long bid) {
      BIDS.add(bid);
      return bid;
    }
  }

  /** The baseline, which runs one prepared JDBC query for each trade. */
  public static final class JdbcBid extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    private final String url;
    private transient @Nullable Connection connection;
    private transient @Nullable PreparedStatement statement;

    JdbcBid(String url) {
      this.url = url;
    }

    @Override
    public void open(FunctionContext context) throws SQLException {
      connection = DriverManager.getConnection(url);
      statement =
          connection.prepareStatement(
              "SELECT bid FROM quotes WHERE sym = ? AND ts <= ?::TIMESTAMP LATEST ON ts PARTITION BY sym");
    }

    public @Nullable Long eval(String sym, Long millis) throws SQLException {
      PreparedStatement query = Objects.requireNonNull(statement);
      query.setString(1, sym);
      query.setLong(2, millis * 1000);
      try (ResultSet rows = query.executeQuery()) {
        return rows.next() ? rows.getLong(1) : null;
      }
    }

    @Override
    public void close() throws SQLException {
      if (connection != null) {
        connection.close();
      }
    }
  }
}
