package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Direction;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Trial;
import io.qwp.examples.LocalFlink;
import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.table.api.TableEnvironment;

/** One INSERT ... SELECT at parallelism 1, with object reuse and a checkpoint every second. */
public final class FlinkCases {
  public static final BenchCase SINK =
      new BenchCase(
          "flink-sink",
          Direction.WRITE,
          12_000_000,
          3_200_000,
          new Contender("qwp", trial -> copy(trial, BenchTableFactory.GENERATED, qwp(trial))),
          List.of(
              new Contender(
                  "ILP/TCP sink",
                  trial -> peerWrite(trial, BenchTableFactory.ilp(trial.server().ilpTcp()))),
              new Contender(
                  "ILP/HTTP sink",
                  trial -> peerWrite(trial, BenchTableFactory.ilp(trial.server().ilpHttp()))),
              new Contender("JDBC sink", trial -> peerWrite(trial, jdbcSink(trial)))));

  public static final BenchCase SOURCE =
      new BenchCase(
          "flink-source",
          Direction.READ,
          8_000_000,
          2_000_000,
          new Contender("qwp", trial -> copy(trial, qwp(trial), BenchTableFactory.CHECKSUM)),
          List.of(
              new Contender(
                  "JDBC source",
                  trial -> copy(trial, jdbcSource(trial), BenchTableFactory.CHECKSUM))));

  /** What exactly-once costs. The peer is our own sink, into a plain table. */
  public static final BenchCase GUARANTEE =
      new BenchCase(
          "flink-guarantee",
          Direction.WRITE,
          SINK.tradesRows(),
          SINK.cpuRows(),
          SINK.ours(),
          List.of(
              new Contender(
                  "at-least-once",
                  trial ->
                      peerWrite(
                          trial, qwp(trial) + ", 'sink.delivery-guarantee' = 'at-least-once'"))));

  private FlinkCases() {}

  /** The defaults: exactly-once, into a table that the sink creates with deduplication. */
  private static String qwp(Trial trial) {
    return "'connector' = 'qwp', 'url' = '%s', 'table-name' = '%s', 'sink.symbol-columns' = '%s'"
        .formatted(
            trial.server().qwp(), trial.table(), String.join(",", trial.shape().createdSymbols()));
  }

  private static String jdbcSink(Trial trial) {
    return jdbc(trial) + ", 'sink.buffer-flush.max-rows' = '10000'";
  }

  private static String jdbcSource(Trial trial) {
    return jdbc(trial) + ", 'scan.fetch-size' = '50000', 'scan.auto-commit' = 'false'";
  }

  private static String jdbc(Trial trial) {
    return "'connector' = 'jdbc', 'url' = '%s', 'table-name' = '%s'"
        .formatted(trial.server().jdbc(), trial.table());
  }

  private static void peerWrite(Trial trial, String sink) throws Exception {
    trial.createPlainTable();
    copy(trial, BenchTableFactory.GENERATED, sink);
  }

  private static void copy(Trial trial, String source, String sink) throws Exception {
    try (LocalFlink flink = new LocalFlink()) {
      Configuration configuration =
          flink
              .configuration()
              .set(PipelineOptions.OBJECT_REUSE, true)
              .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(1));
      TableEnvironment sql = TableEnvironment.create(configuration);
      // The JDBC connector has no TIMESTAMP_LTZ.
      String columns = trial.shape().columns("STRING", "BIGINT", "TIMESTAMP(6)");
      sql.executeSql("CREATE TABLE origin (" + columns + ") WITH (" + source + ")");
      sql.executeSql("CREATE TABLE target (" + columns + ") WITH (" + sink + ")");
      sql.executeSql("INSERT INTO target SELECT * FROM origin").await();
    }
  }
}
