package io.qwp.benchmarks.beam;

import io.qwp.beam.QwpIO;
import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Kind;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.examples.LocalBeam;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.jdbc.JdbcIO;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/**
 * Benchmarks of one pipeline on the direct runner, on one thread and with the runner's checks
 * turned off. The whole of {@code run()} is timed.
 */
public final class BeamCases {
  private static final List<Shape> SHAPES =
      List.of(Shape.TRADES, Shape.CPU, Shape.WIDE, Shape.TEXT, Shape.NULLS, Shape.SYMBOLS);

  public static final BenchCase WRITE =
      new BenchCase(
          "beam-write",
          Kind.WRITE,
          SHAPES,
          1_200_000,
          500_000,
          Contender.ours(trial -> qwpWrite(trial, GenerateRowsFn::inLargeBundles)),
          List.of(
              new Contender("JdbcIO", trial -> jdbcWrite(trial, GenerateRowsFn::inLargeBundles))));

  public static final BenchCase READ =
      new BenchCase(
          "beam-read",
          Kind.READ,
          SHAPES,
          2_000_000,
          700_000,
          Contender.ours(BeamCases::qwpRead),
          List.of(new Contender("JdbcIO", BeamCases::jdbcRead)));

  public static final List<BenchCase> VARIANTS =
      List.of(
          BenchCase.ofTrades(
              "beam-write-tiny",
              Kind.WRITE,
              20_000,
              trial -> qwpWrite(trial, GenerateRowsFn::inTinyBundles),
              new Contender("JdbcIO", trial -> jdbcWrite(trial, GenerateRowsFn::inTinyBundles))));

  private static final int JDBC_BATCH_ROWS = 10_000;

  private interface Input {
    PCollection<Row> generate(Pipeline pipeline, Trial trial);
  }

  private BeamCases() {}

  /** Writes with the default settings, which are exactly-once through a staging table. */
  private static void qwpWrite(Trial trial, Input input) {
    String[] symbols = trial.shape().createdSymbols().toArray(String[]::new);
    write(
        trial,
        input,
        QwpIO.write()
            .withUrl(trial.server().qwp())
            .to(trial.table())
            .withSymbolColumns(symbols)
            .withSymbolCapacity(trial.shape().symbolCapacity()));
  }

  private static void jdbcWrite(Trial trial, Input input) {
    trial.createTables();
    int columns = GenerateRowsFn.schema(trial.shape()).getFieldCount();
    write(
        trial,
        input,
        JdbcIO.<Row>write()
            .withDataSourceConfiguration(dataSource(trial))
            .withStatement(
                "INSERT INTO " + trial.table() + " VALUES (" + "?, ".repeat(columns - 1) + "?)")
            .withPreparedStatementSetter(BeamCases::bind)
            .withBatchSize(JDBC_BATCH_ROWS));
  }

  private static void qwpRead(Trial trial) {
    read(trial, QwpIO.read().withUrl(trial.server().qwp()).from(trial.table()));
  }

  /**
   * The query casts the timestamp to a number, because JdbcIO would truncate it to milliseconds.
   * The schema is given, because JdbcIO would infer that no column is nullable.
   */
  private static void jdbcRead(Trial trial) {
    Shape shape = trial.shape();
    String query =
        "SELECT %s, %s, cast(%s AS LONG) micros FROM %s"
            .formatted(
                String.join(", ", shape.symbolColumns()),
                String.join(", ", shape.numberColumns()),
                Shape.TIMESTAMP,
                trial.table());
    read(
        trial,
        JdbcIO.readRows()
            .withDataSourceConfiguration(dataSource(trial))
            .withQuery(query)
            .withSchema(GenerateRowsFn.values(shape).addInt64Field("micros").build())
            .withFetchSize(JDBC_BATCH_ROWS)
            .withOutputParallelization(false));
  }

  private static JdbcIO.DataSourceConfiguration dataSource(Trial trial) {
    return JdbcIO.DataSourceConfiguration.create("org.postgresql.Driver", trial.server().jdbc());
  }

  private static void bind(Row row, PreparedStatement statement) throws SQLException {
    for (int field = 0; field < row.getFieldCount(); field++) {
      Object value = row.getValue(field);
      if (value == null) {
        // An untyped NULL would make the driver prepare the statement again.
        statement.setNull(field + 1, Types.DOUBLE);
      } else {
        statement.setObject(
            field + 1, value instanceof Instant time ? Timestamp.from(time) : value);
      }
    }
  }

  private static void write(
      Trial trial, Input input, PTransform<? super PCollection<Row>, ?> sink) {
    Pipeline pipeline = LocalBeam.newPipeline();
    input.generate(pipeline, trial).apply(sink);
    trial.start();
    pipeline.run().waitUntilFinish();
  }

  private static void read(Trial trial, PTransform<PBegin, PCollection<Row>> source) {
    Pipeline pipeline = LocalBeam.newPipeline();
    pipeline.apply(source).apply(ParDo.of(new ChecksumFn(trial.shape())));
    trial.start();
    pipeline.run().waitUntilFinish();
    trial.finishRead(ChecksumFn.takeTotal());
  }
}
