package io.qwp.beam.internal.read;

import static io.qwp.beam.Pipelines.TICKS;
import static io.qwp.beam.Pipelines.ids;
import static io.qwp.beam.Pipelines.range;
import static io.qwp.beam.Pipelines.tickTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.testkit.QwpServer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.metrics.Lineage;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFnTester;
import org.apache.beam.sdk.values.OutputBuilder;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Splits a read while it runs, as a runner that rebalances work does. */
@SuppressWarnings("deprecation")
class SplittingITCase {
  private final QwpServer server = QwpServer.shared();
  private final ReadSettings settings = new ReadSettings();

  @BeforeEach
  void initializeBeam() {
    Lineage.setDefaultPipelineOptions(PipelineOptionsFactory.create());
    settings.url = QwpConfig.parse(server.url() + "max_batch_rows=1000;");
  }

  @Test
  void thePlanHasTheSplitsAskedForWithEqualRows() throws Exception {
    settings.table = tickTable(server, 1000);
    settings.splits = 4;

    assertThat(plan()).extracting(CountedRange::rows).containsExactly(250L, 250L, 250L, 250L);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.001, 0.5})
  void noSplitLosesOrRepeatsARowAndEachPrimaryCanBeRunAgain(double fraction) throws Exception {
    settings.table = QwpServer.uniqueTable("split");
    // 70,000 rows share one timestamp, which is more than a scan holds back.
    server.execute(
        "CREATE TABLE %s AS (SELECT x - 1 id, cast(CASE WHEN x < 3000 THEN x / 7 WHEN x < 73000 THEN 1000 ELSE x / 7 END AS TIMESTAMP) ts FROM long_sequence(80000)) TIMESTAMP(ts) PARTITION BY DAY"
            .formatted(settings.table));
    ReadRangeFn fn = new ReadRangeFn(settings, TICKS);
    Deque<CountedRange> work = new ArrayDeque<>(plan());
    List<Row> all = new ArrayList<>();
    int restrictions = 0;

    for (; !work.isEmpty(); restrictions++) {
      RangeTracker tracker = new RangeTracker(work.pop());
      List<Row> rows =
          read(
              fn,
              tracker,
              () ->
                  Optional.ofNullable(tracker.trySplit(fraction))
                      .ifPresent(split -> work.push(split.getResidual())));
      all.addAll(rows);

      assertThat(ids(read(fn, new RangeTracker(tracker.currentRestriction()), () -> {})))
          .isEqualTo(ids(rows));
    }
    fn.tearDown();

    assertThat(restrictions).isGreaterThan(3);
    assertThat(ids(all)).isEqualTo(range(0, 80_000));
  }

  private List<CountedRange> plan() throws Exception {
    try (DoFnTester<byte[], CountedRange> planner = DoFnTester.of(new PlanFn(settings, TICKS))) {
      return planner.processBundle(List.of(new byte[0]));
    }
  }

  private static List<Row> read(ReadRangeFn fn, RangeTracker tracker, Runnable afterEachChunk) {
    List<Row> rows = new ArrayList<>();
    fn.read(
        tracker,
        new DoFn.OutputReceiver<>() {
          @Override
          public OutputBuilder<RowChunk> builder(RowChunk chunk) {
            throw new UnsupportedOperationException();
          }

          @Override
          public void outputWithTimestamp(RowChunk chunk, org.joda.time.Instant timestamp) {
            rows.addAll(chunk.rows());
            afterEachChunk.run();
          }
        });
    tracker.checkDone();
    return rows;
  }
}
