package io.qwp.examples.demo;

import io.qwp.examples.LocalFlink;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** The demo in Flink SQL, with the connector's defaults. */
final class FlinkPipeline implements DemoPipeline {
  private static final String DDL =
      """
      CREATE TABLE trades (
        symbol STRING, side STRING, price DOUBLE, amount DOUBLE, `timestamp` TIMESTAMP_LTZ(6)
      ) WITH (
        'connector' = 'qwp',
        'url' = '%s',
        'table-name' = '%s',
        'sink.symbol-columns' = 'symbol, side'
      )""";

  @Override
  public String name() {
    return "Flink SQL";
  }

  @Override
  public int generatedRows() {
    return 10_000_000;
  }

  @Override
  public void write(List<Trade> trades, String url, String table) throws Exception {
    try (LocalFlink flink = new LocalFlink()) {
      Configuration configuration =
          flink
              .configuration()
              .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(500))
              .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
              .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 1)
              .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
      StreamExecutionEnvironment env = environment(configuration);
      StreamTableEnvironment sql = session(env, url, table);
      sql.createTemporaryView(
          "feed",
          env.fromSequence(0, trades.size() - 1)
              .map(index -> toRow(Ledger.next(trades, index.intValue())))
              .returns(
                  Types.ROW(
                      Types.STRING, Types.STRING, Types.DOUBLE, Types.DOUBLE, Types.INSTANT)));
      sql.executeSql("INSERT INTO trades SELECT * FROM feed").await();
    }
  }

  @Override
  public void read(String url, String table) throws Exception {
    try (LocalFlink flink = new LocalFlink()) {
      StreamExecutionEnvironment env = environment(flink.configuration());
      StreamTableEnvironment sql = session(env, url, table);
      sql.toDataStream(sql.sqlQuery("SELECT * FROM trades"))
          .map(FlinkPipeline::record)
          .sinkTo(new DiscardingSink<>());
      env.execute("read trades");
    }
  }

  private static StreamExecutionEnvironment environment(Configuration configuration) {
    return StreamExecutionEnvironment.getExecutionEnvironment(
        configuration.set(PipelineOptions.OBJECT_REUSE, true));
  }

  private static StreamTableEnvironment session(
      StreamExecutionEnvironment env, String url, String table) {
    StreamTableEnvironment sql = StreamTableEnvironment.create(env);
    sql.executeSql(DDL.formatted(url, table));
    return sql;
  }

  private static Row toRow(Trade trade) {
    return Row.of(trade.symbol(), trade.side(), trade.price(), trade.amount(), trade.timestamp());
  }

  private static Boolean record(Row row) {
    Ledger.readBack(
        new Trade(
            row.getFieldAs(0),
            row.getFieldAs(1),
            row.getFieldAs(2),
            row.getFieldAs(3),
            row.getFieldAs(4)));
    return true;
  }
}
