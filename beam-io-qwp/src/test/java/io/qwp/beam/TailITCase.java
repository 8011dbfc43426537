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
  private final QwpIO.Read<Row> tail =
      QwpIO.read()
          .withUrl(server.url())
          .from(table)
          .withContinuousReading()
          .withPollInterval(Duration.ofMillis(10))
          .withEndTime(START.plusSeconds(100));
  private final Pipeline pipeline = direct("--blockOnRun=false");

  @Test
  void followsTheTableAndItsWatermarkClosesWindows() {
    PCollection<Row> rows = pipeline.apply(tail);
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
  void aRowWithinTheLatenessIsRead() {
    Collected<Row> seen = Collected.from(pipeline.apply(tail.withLateness(Duration.ofHours(1))));
    insertTicks(server, table, 3610, 3611);
    PipelineResult result = pipeline.run();
    await().atMost(PATIENCE).until(() -> seen.values().size() == 11);

    insertTicks(server, table, 20, 21);
    insertTicks(server, table, 9000, 9001);

    result.waitUntilFinish();
    assertThat(ids(seen.values())).hasSize(26).containsSequence(19L, 20L, 20L, 21L);
  }

  @Test
  void theNewestRowsAreReadOnceTheyHaveBeenVisibleForTheLateness() throws IOException {
    Collected<Row> seen = Collected.from(pipeline.apply(tail.withLateness(Duration.ofMillis(300))));
    PipelineResult result = pipeline.run();

    await().atMost(PATIENCE).until(() -> seen.values().size() == 25);

    result.cancel();
    assertThat(ids(seen.values())).isEqualTo(range(0, 25));
  }

  @Test
  void aRowBehindTheReaderFailsThePipeline() {
    PipelineResult result = runPastALateRow(tail);

    assertThatThrownBy(result::waitUntilFinish).hasMessageContaining("1 late row(s)");
  }

  @Test
  void aRowBehindTheReaderCanBeCountedInstead() {
    PipelineResult result = runPastALateRow(tail.withLateRowsCounted());

    assertThat(result.waitUntilFinish()).isEqualTo(PipelineResult.State.DONE);
    assertThat(counter(result, "lateRows")).isEqualTo(1);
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

  private PipelineResult runPastALateRow(QwpIO.Read<Row> read) {
    Collected<Row> seen = Collected.from(pipeline.apply(read));
    PipelineResult result = pipeline.run();
    await().atMost(PATIENCE).until(() -> seen.values().size() == 25);
    insertTicks(server, table, 3, 4);
    insertTicks(server, table, 100, 101);
    return result;
  }
}
