package io.qwp.beam;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricsFilter;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/** Small pipelines on the direct runner, with all of its checks on. */
public final class Pipelines {
  public static final Instant START = Instant.parse("2026-01-05T09:00:00Z");
  public static final FieldType MICROS = FieldType.logicalType(SqlTypes.TIMESTAMP);

  /** An id and a designated timestamp. */
  public static final Schema TICKS =
      Schema.builder()
          .addNullableField("id", FieldType.INT64)
          .addNullableField("ts", MICROS)
          .build();

  private Pipelines() {}

  public static Pipeline direct(String... args) {
    return Pipeline.create(PipelineOptionsFactory.fromArgs(args).create());
  }

  public static Row row(Schema schema, Object... values) {
    return Row.withSchema(schema).attachValues(values);
  }

  /** One tick a second. */
  public static Row tick(long id) {
    return row(TICKS, id, START.plusSeconds(id));
  }

  public static List<Row> ticks(int count) {
    return LongStream.range(0, count).mapToObj(Pipelines::tick).toList();
  }

  public static PCollection<Row> create(Pipeline pipeline, List<Row> rows) {
    return pipeline.apply(Create.of(rows).withRowSchema(rows.get(0).getSchema()));
  }

  public static PipelineResult run(Pipeline pipeline) {
    PipelineResult result = pipeline.run();
    assertThat(result.waitUntilFinish()).isEqualTo(PipelineResult.State.DONE);
    return result;
  }

  public static PipelineResult write(QwpIO.Write<? super Row> write, List<Row> rows) {
    Pipeline pipeline = direct();
    create(pipeline, rows).apply(write);
    return run(pipeline);
  }

  public static <T> List<T> read(QwpIO.Read<T> read) {
    Pipeline pipeline = direct();
    Collected<T> rows = Collected.from(pipeline.apply(read));
    run(pipeline);
    return rows.values();
  }

  /** The direct runner may finish before it has recorded the last bundle's attempted counts. */
  public static long counter(PipelineResult result, String name) {
    MetricsFilter filter =
        MetricsFilter.builder().addNameFilter(MetricNameFilter.named(QwpIO.class, name)).build();
    return StreamSupport.stream(
            result.metrics().queryMetrics(filter).getCounters().spliterator(), false)
        .mapToLong(counter -> counter.getCommitted())
        .sum();
  }

  public static List<Long> ids(List<Row> rows) {
    return rows.stream().map(row -> row.getInt64("id")).sorted().toList();
  }

  public static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  /** Makes a table of ticks with the ids from 0. */
  public static String tickTable(QwpServer server, int count) {
    String table = QwpServer.uniqueTable("ticks");
    server.execute(
        "CREATE TABLE " + table + " (id LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
    insertTicks(server, table, 0, count);
    return table;
  }

  public static void insertTicks(QwpServer server, String table, long from, long to) {
    server.execute(
        "INSERT INTO %s SELECT x - 1 + %d, cast(%d + (x - 1) * 1000000 AS TIMESTAMP) FROM long_sequence(%d)"
            .formatted(table, from, (START.getEpochSecond() + from) * 1_000_000, to - from));
  }

  public static void assertNoStagingTable(QwpServer server, String target) {
    assertThat(server.query("SELECT table_name FROM tables() WHERE table_name LIKE '%qwp_stage%'"))
        .noneMatch(row -> row.get(0).toString().endsWith(target));
  }

  /** Checks that the table holds each id from 0 once, and no other. */
  public static void assertExact(QwpServer server, String table, long count) {
    assertThat(
            server.rows(
                table, "SELECT count(), count_distinct(id), min(id), max(id) FROM " + table))
        .containsExactly(List.of(count, count, 0L, count - 1));
  }
}
