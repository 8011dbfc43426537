package io.qwp.beam;

import static io.qwp.beam.Pipelines.START;
import static io.qwp.beam.Pipelines.counter;
import static io.qwp.beam.Pipelines.create;
import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.ids;
import static io.qwp.beam.Pipelines.range;
import static io.qwp.beam.Pipelines.read;
import static io.qwp.beam.Pipelines.row;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.tickTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.Lineage;
import org.apache.beam.sdk.schemas.FieldAccessDescriptor;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.util.construction.graph.ProjectionPushdownOptimizer;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.junit.jupiter.api.Test;

class ReadITCase {
  private final QwpServer server = QwpServer.shared();
  private final QwpIO.Read<Row> read = QwpIO.read().withUrl(server.url());

  @Test
  void rowsCarryTheirTimestampsAndAreReported() {
    String table = tickTable(server, 100);
    Pipeline pipeline = direct();
    Collected<Row> rows = Collected.from(pipeline.apply(read.from(table).withSplits(7)));

    PipelineResult result = run(pipeline);

    assertThat(ids(rows.values())).isEqualTo(range(0, 100));
    assertThat(rows.elements())
        .allSatisfy(
            row ->
                assertThat(row.getTimestamp().getMillis())
                    .isEqualTo(row.getValue().<Instant>getValue("ts").toEpochMilli()));
    assertThat(counter(result, "rowsRead")).isEqualTo(100);
    assertThat(Lineage.query(result.metrics(), Lineage.Type.SOURCE))
        .containsExactly("questdb:`" + server.address() + "`." + table);
  }

  @Test
  void columnsFiltersAndTimesNarrowTheRead() {
    QwpIO.Read<Row> narrowed =
        read.from(tickTable(server, 100))
            .withColumns("ID")
            .withFilter("id % 2 = 0 OR id = 11 -- odd one")
            .withFilter("id != 14")
            .withStartTime(START.plusSeconds(8).plusNanos(1))
            .withEndTime(START.plusSeconds(18));

    List<Row> rows = read(narrowed);

    assertThat(ids(rows)).containsExactly(10L, 11L, 12L, 16L);
    assertThat(rows.get(0).getSchema().getFieldNames()).containsExactly("id");
    assertThat(read(narrowed.withEndTime(START.plusSeconds(9)))).isEmpty();
  }

  @Test
  void aQueryIsReadWholeOrSplitByATimeColumnWithNulls() {
    QwpIO.Read<Row> query =
        read.fromQuery(
            "SELECT id, CASE WHEN id % 5 > 0 THEN ts END t FROM " + tickTable(server, 50) + ";");

    assertThat(ids(read(query))).isEqualTo(range(0, 50));
    assertThat(ids(read(query.withTimestampColumn("t").withSplits(4)))).isEqualTo(range(0, 50));
  }

  @Test
  void mistakesShowWhileThePipelineIsBuilt() {
    String table = tickTable(server, 1);

    assertThatThrownBy(() -> direct().apply(read.from("no_such_table")))
        .hasMessageContaining("no_such_table");
    assertThatThrownBy(() -> direct().apply(read.from(table).withColumns("idd")))
        .hasMessageContaining("no column 'idd'");
    assertThatThrownBy(() -> direct().apply(read.fromQuery("SELECT 1 one").withContinuousReading()))
        .hasMessageContaining("designated timestamp");
  }

  @Test
  void onlyTheFieldsThatThePipelineUsesAreFetched() {
    String table = QwpServer.uniqueTable("wide");
    server.execute(
        "CREATE TABLE "
            + table
            + " AS (SELECT 1.5 unused_column, true flag, x - 1 id, 'a' word, cast(x AS TIMESTAMP) ts FROM long_sequence(10)) TIMESTAMP(ts)");
    try (FaultProxy proxy = FaultProxy.to(server)) {
      Pipeline pipeline = direct();
      Collected<String> labels =
          Collected.from(
              pipeline.apply(read.withUrl(proxy.url()).from(table)).apply(ParDo.of(new Label())));

      ProjectionPushdownOptimizer.optimize(pipeline);
      run(pipeline);

      assertThat(labels.values()).hasSize(10).contains("a0", "a9");
      assertThat(
              proxy.frames().stream()
                  .map(frame -> new String(frame.payload(), StandardCharsets.ISO_8859_1)))
          .anyMatch(request -> request.contains("ORDER BY"))
          .noneMatch(request -> request.contains("unused_column"));
    }
  }

  @Test
  void goesOnThroughALostConnectionAndTheRunnersCheckpoints() {
    String table = tickTable(server, 30_000);
    try (FaultProxy proxy = FaultProxy.to(server)) {
      Pipeline pipeline = direct("--enforceImmutability=false", "--enforceEncodability=false");
      // The direct runner takes a checkpoint every 100 batches.
      Collected<Row> rows =
          Collected.from(
              pipeline.apply(read.withUrl(proxy.url() + "max_batch_rows=100;").from(table)));
      CompletableFuture<Void> cut = proxy.cutAfterReplyBytes(50_000);

      PipelineResult result = run(pipeline);

      assertThat(cut).isCompleted();
      assertThat(counter(result, "resumes")).isPositive();
      assertThat(ids(rows.values())).isEqualTo(range(0, 30_000));
    }
  }

  @Test
  void readAllBindsEachElement() {
    String table = tickTable(server, 10);
    Schema bounds = Schema.builder().addDateTimeField("from").addInt64Field("below").build();
    org.joda.time.Instant at = new org.joda.time.Instant(42);
    Pipeline pipeline = direct();
    Collected<Row> byFields =
        Collected.from(
            create(
                    pipeline,
                    List.of(
                        row(
                            bounds,
                            new org.joda.time.Instant(START.plusSeconds(7).toEpochMilli()),
                            9L)))
                .apply(
                    "By fields",
                    QwpIO.readAll()
                        .withUrl(server.url())
                        .fromQuery("SELECT id FROM " + table + " WHERE ts >= $1 AND id < $2")));
    Collected<Row> byFunction =
        Collected.from(
            pipeline
                .apply(
                    "Texts",
                    Create.timestamped(
                        TimestampedValue.of("3", at),
                        TimestampedValue.of("5", at),
                        TimestampedValue.of("' OR 'a' = 'a", at)))
                .apply(
                    "By function",
                    QwpIO.<String>readAll()
                        .withUrl(server.url())
                        .fromQuery("SELECT id FROM " + table + " WHERE cast(id AS VARCHAR) = $1")
                        .withParameters(text -> List.of(text))));
    run(pipeline);

    assertThat(ids(byFields.values())).containsExactly(7L, 8L);
    assertThat(ids(byFunction.values())).containsExactly(3L, 5L);
    assertThat(byFunction.elements()).allMatch(row -> row.getTimestamp().equals(at));
  }

  private static final class Label extends DoFn<Row, String> {
    @FieldAccess("used")
    final FieldAccessDescriptor used = FieldAccessDescriptor.withFieldNames("word", "id");

    @ProcessElement
    public void label(@FieldAccess("used") Row row, OutputReceiver<String> out) {
      out.output(row.getString("word") + row.getInt64("id"));
    }
  }
}
