package io.qwp.benchmarks.flink;

import static io.qwp.benchmarks.flink.FlinkJobs.table;

import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Kind;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.benchmarks.client.ClientWrites;
import java.util.List;
import org.apache.flink.configuration.CoreOptions;

/** Flink SQL jobs that write generated rows. */
public final class FlinkWrites {
  public static final BenchCase CASE =
      new BenchCase(
          "flink-sink",
          Kind.WRITE,
          Shape.ALL,
          9_000_000,
          2_400_000,
          Contender.ours(trial -> exactlyOnce(trial, BenchTableFactory.GENERIC_ROWS)),
          List.of(
              ilpTcp(BenchTableFactory.GENERIC_ROWS),
              new Contender("ILP/HTTP sink", FlinkWrites::ilpHttp),
              new Contender("JDBC sink", FlinkWrites::jdbc).onlyFor(Shape.HEADLINE)));

  public static final BenchCase REUSE = FlinkJobs.withObjectReuse(CASE);

  public static final List<BenchCase> VARIANTS =
      List.of(
          versus(
              "flink-sink-binary",
              trial -> exactlyOnce(trial, BenchTableFactory.BINARY_ROWS),
              ilpTcp(BenchTableFactory.BINARY_ROWS)),
          PojoWrites.CASE,
          inParallel(4),
          inParallel(32),
          NestedWrites.ROWS,
          NestedWrites.MAPS,
          versus(
              "flink-guarantee",
              CASE.ours().job(),
              new Contender("at-least-once", FlinkWrites::atLeastOnce)));

  private FlinkWrites() {}

  private static BenchCase inParallel(int subtasks) {
    return FlinkJobs.with(
        CASE, "p" + subtasks, List.of(Shape.TRADES), CoreOptions.DEFAULT_PARALLELISM, subtasks);
  }

  private static BenchCase versus(String name, Contender.Job ours, Contender peer) {
    return new BenchCase(
        name,
        Kind.WRITE,
        Shape.HEADLINE,
        CASE.tradesRows(),
        CASE.cpuRows(),
        Contender.ours(ours),
        List.of(peer));
  }

  /** The defaults, which are exactly-once. */
  static String qwpTarget(Trial trial) {
    Shape shape = trial.shape();
    String key =
        shape.keyColumns().isEmpty()
            ? ""
            : ", PRIMARY KEY (" + String.join(", ", shape.keyColumns()) + ") NOT ENFORCED";
    String routing = shape.tables() > 1 ? " METADATA FROM 'table'" : "";
    return table(
        "target",
        columns(shape) + routing + key,
        "%s, 'sink.symbol-columns' = '%s', 'sink.symbol-capacity' = '%d'"
            .formatted(
                FlinkJobs.qwp(trial),
                String.join(",", shape.createdSymbols()),
                shape.symbolCapacity()));
  }

  private static void exactlyOnce(Trial trial, String source) throws Exception {
    if (trial.shape().tables() > 1) {
      trial.createTablesWithRowIds();
    }
    FlinkJobs.run(
        table("origin", columns(trial.shape()), source), qwpTarget(trial), FlinkJobs.COPY);
  }

  private static void atLeastOnce(Trial trial) throws Exception {
    intoExistingTables(
        trial,
        BenchTableFactory.GENERIC_ROWS,
        FlinkJobs.qwp(trial) + ", 'sink.delivery-guarantee' = 'at-least-once'");
  }

  private static Contender ilpTcp(String source) {
    return new Contender(
        "ILP/TCP sink",
        trial -> intoExistingTables(trial, source, BenchTableFactory.ilp(trial.server().ilpTcp())));
  }

  private static void ilpHttp(Trial trial) throws Exception {
    intoExistingTables(
        trial, BenchTableFactory.GENERIC_ROWS, BenchTableFactory.ilp(ClientWrites.ilpHttp(trial)));
  }

  private static void jdbc(Trial trial) throws Exception {
    intoExistingTables(
        trial,
        BenchTableFactory.GENERIC_ROWS,
        FlinkJobs.jdbc(trial) + ", 'sink.buffer-flush.max-rows' = '10000'");
  }

  private static void intoExistingTables(Trial trial, String source, String sink) throws Exception {
    trial.createTables();
    String columns = columns(trial.shape());
    FlinkJobs.run(table("origin", columns, source), table("target", columns, sink), FlinkJobs.COPY);
  }

  /** Where there are many tables, a last column names the row's. */
  private static String columns(Shape shape) {
    return shape.flinkColumns() + (shape.tables() > 1 ? ", destination STRING" : "");
  }
}
