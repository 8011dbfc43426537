package io.qwp.beam;

import static io.qwp.beam.Pipelines.START;
import static io.qwp.beam.Pipelines.counter;
import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.ids;
import static io.qwp.beam.Pipelines.insertTicks;
import static io.qwp.beam.Pipelines.range;
import static io.qwp.beam.Pipelines.tickTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class TailITCase {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final QwpServer server = QwpServer.shared();
  private final String table = tickTable(server, 25);
  private final QwpIO.Read<Row> follow =
      QwpIO.read()
          .withUrl(server.url())
          .from(table)
          .withContinuousReading()
          .withPollInterval(Duration.ofMillis(10));
  private final QwpIO.Read<Row> tail = follow.withEndTime(START.plusSeconds(100));
  private final Pipeline pipeline = direct("--blockOnRun=false");

  @Test
  void followsTheTableAndItsWatermarkClosesWindows() {
    PCollection<Row> rows = pipeline.apply(tail.withRecentRows(5).withSplits(3));
    Collected<Row> seen = Collected.from(rows);
    Collected<Long> counts =
        Collected.from(
            rows.apply(Window.into(FixedWindows.of(org.joda.time.Duration.standardSeconds(10))))
                .apply(Combine.globally(Count.<Row>combineFn()).withoutDefaults()));
    PipelineResult result = pipeline.run();

    await().atMost(PATIENCE).until(() -> seen.values().size() == 25 && counts.values().size() == 2);
    insertTicks(server, table, 25, 120);

    assertThat(result.waitUntilFinish()).isEqualTo(PipelineResult.State.DONE);
    assertThat(rows.isBounded()).isEqualTo(PCollection.IsBounded.UNBOUNDED);
    assertThat(ids(seen.values())).isEqualTo(range(0, 100));
    assertThat(counts.values()).isEqualTo(Collections.nCopies(10, 10L));
  }

  @Test
  void deliversLateAndFutureRowsOnceAfterAHistoryThatWasReadInParallel() throws IOException {
    insertTicks(server, table, 100_000_000, 100_000_001);
    Collected<Row> seen = Collected.from(pipeline.apply(follow.withRecentRows(5).withSplits(3)));
    PipelineResult result = pipeline.run();
    await().atMost(PATIENCE).until(() -> seen.values().size() == 26);

    insertTicks(server, table, 3, 4);
    insertTicks(server, table, 25, 26);
    await().atMost(PATIENCE).until(() -> seen.values().size() == 28);

    result.cancel();
    assertThat(ids(seen.values()))
        .hasSize(28)
        .containsSequence(2L, 3L, 3L, 4L)
        .endsWith(25L, 100_000_000L);
  }

  @Test
  void aChangedRowFailsThePipeline() {
    PipelineResult result = runPastAChange(tail);

    assertThatThrownBy(result::waitUntilFinish).hasMessageContaining("1 row(s)");
  }

  @Test
  void aChangedRowCanBeCountedInstead() throws IOException {
    PipelineResult result = runPastAChange(tail.withLateRowsCounted());
    await().atMost(PATIENCE).until(() -> counter(result, "lateRows") == 1);

    result.cancel();
  }

  @Test
  void anUpsertReadEmitsAChangedRowAgain() throws IOException {
    server.execute("ALTER TABLE " + table + " ADD COLUMN v LONG");
    server.awaitApplied(table);
    Collected<Row> seen =
        Collected.from(pipeline.apply(follow.withChangelogMode("upsert").withKey("ts", "id")));
    PipelineResult result = pipeline.run();
    await().atMost(PATIENCE).until(() -> seen.values().size() == 25);

    server.execute("UPDATE " + table + " SET v = 7 WHERE id = 3");
    await().atMost(PATIENCE).until(() -> seen.values().size() == 26);

    result.cancel();
    assertThat(seen.values())
        .filteredOn(row -> row.getInt64("id") == 3)
        .extracting(row -> row.getInt64("v"))
        .containsExactly(null, 7L);
  }

  @Test
  void startingAtTheLatestPassesOverTheStoredRows() {
    Collected<Row> seen = Collected.from(pipeline.apply(tail.withStartAtLatest()));
    PipelineResult result = pipeline.run();
    await()
        .atMost(PATIENCE)
        .until(() -> result.metrics().allMetrics().getGauges().iterator().hasNext());

    insertTicks(server, table, 25, 101);

    result.waitUntilFinish();
    assertThat(ids(seen.values())).isEqualTo(range(25, 100));
  }

  private PipelineResult runPastAChange(QwpIO.Read<Row> read) {
    Collected<Row> seen = Collected.from(pipeline.apply(read));
    PipelineResult result = pipeline.run();
    await().atMost(PATIENCE).until(() -> seen.values().size() == 25);
    server.execute("UPDATE " + table + " SET id = 300 WHERE id = 3");
    return result;
  }
}
