package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Kind;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.flink.sink.QwpSink;
import java.time.Instant;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A DataStream job that writes trades as records. */
public final class PojoWrites {
  static final BenchCase CASE =
      BenchCase.ofTrades(
          "flink-sink-pojo",
          Kind.WRITE,
          9_000_000,
          PojoWrites::qwp,
          new Contender("ILP/TCP sink", PojoWrites::ilp));

  private PojoWrites() {}

  /** The element. */
  public record Trade(String instrument, String side, double price, double amount, Instant ts) {}

  private static void qwp(Trial trial) throws Exception {
    write(
        trial,
        QwpSink.<Trade>builder()
            .setUrl(trial.server().qwp())
            .setTable(trial.table())
            .setType(Trade.class)
            .setSymbolColumns("instrument", "side")
            .build());
  }

  private static void ilp(Trial trial) throws Exception {
    trial.createTables();
    String table = trial.table();
    String connectString = trial.server().ilpTcp();
    write(
        trial,
        init ->
            new IlpWriter<>(
                connectString,
                (sender, trade) ->
                    sender
                        .table(table)
                        .symbol("instrument", trade.instrument())
                        .symbol("side", trade.side())
                        .doubleColumn("price", trade.price())
                        .doubleColumn("amount", trade.amount())
                        .at(trade.ts())));
  }

  private static void write(Trial trial, Sink<Trade> sink) throws Exception {
    StreamExecutionEnvironment env = FlinkJobs.newEnvironment();
    Generator.stream(env, trial, 0, TypeInformation.of(Trade.class), unused -> PojoWrites::trade)
        .sinkTo(sink);
    FlinkJobs.start(env).await();
  }

  private static Trade trade(long row) {
    Shape shape = Shape.TRADES;
    long micros = shape.micros(row);
    return new Trade(
        shape.symbol(0, row),
        shape.symbol(1, row),
        Numbers.doubleValue(0, row),
        Numbers.doubleValue(1, row),
        Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000));
  }
}
