package io.qwp.client.table.scan.internal.cursor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.scan.internal.ScanFixture;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Feeds a cutter by hand. The server is used only to make batches of ids and timestamps. */
class StepCutterITCase extends ScanFixture {
  private static final TimeRange RANGE = new TimeRange(10, 100_000);
  private static final RangePosition START = RangePosition.of(RANGE);

  private final Scan scan =
      Scan.of(
          Relation.ofQuery(client, "SELECT 1L id, 1::TIMESTAMP ts", List.of(), "ts", List.of()));
  private final StepCutter cutter = new StepCutter(scan, START);

  @Test
  void holdsBackTheLastTimestampUntilALaterRowShowsThatItIsComplete() {
    List<ScanStep> first = cutter.accept(batch(1, 4, "10 + x / 3"));
    assertThat(idsOf(first)).containsExactly(1L, 2L);
    assertThat(last(first)).isEqualTo(RangePosition.of(RANGE.startingAt(11)));

    assertThat(cutter.accept(batch(5, 2, "11"))).isEmpty();

    List<ScanStep> third = cutter.accept(batch(7, 1, "50"));
    assertThat(idsOf(third)).containsExactly(3L, 4L, 5L, 6L);
    assertThat(last(third)).isEqualTo(RangePosition.of(RANGE.startingAt(12)));

    ScanStep end = cutter.finish(RANGE.to());
    assertThat(idsOf(List.of(end))).containsExactly(7L);
    assertThat(((RangePosition) end.next()).range().isEmpty()).isTrue();
  }

  @Test
  void cutsALargeBatchIntoShortStepsThatEndWhereTheTimestampChanges() {
    List<ScanStep> steps = cutter.accept(batch(1, 1_000, "10 + (x - 1) / 100"));

    assertThat(steps).map(step -> step.runs().get(0).size()).containsExactly(300, 300, 300);
    assertThat(steps).map(step -> step.next().time()).containsExactly(13L, 16L, 19L);
  }

  @Test
  void passesOnATimestampWithTooManyRowsAndResumesInsideIt() {
    RangePosition inside = last(feedOneTimestamp(cutter, 1, 66));
    assertThat(inside.rowsDone()).isEqualTo(66_000);

    StepCutter resumed = new StepCutter(scan, inside);
    assertThat(feedOneTimestamp(resumed, 1, 67)).isEmpty();
    assertThat(idsOf(List.of(resumed.finish(RANGE.to()))))
        .isEqualTo(LongStream.rangeClosed(66_001, 67_000).boxed().toList());
  }

  @Test
  void refusesToResumeInsideATimestampWhoseFirstRowsAreOthersOrFewer() {
    RangePosition inside = last(feedOneTimestamp(cutter, 1, 66));

    assertThatThrownBy(() -> feedOneTimestamp(new StepCutter(scan, inside), 2, 66))
        .isInstanceOf(ScanException.class)
        .hasMessageContaining("66000 rows");
    assertThatThrownBy(() -> new StepCutter(scan, inside).finish(RANGE.to()))
        .isInstanceOf(ScanException.class);
  }

  @Test
  void holdsBackNoMoreThan32MegabytesOfWideRows() {
    String wide = "SELECT x id, 10::TIMESTAMP ts, rpad('', 100000, 'x') FROM long_sequence(400)";
    long heldBytes = 0;
    try (QueryResult result = client.query(wide)) {
      for (ResultBatch batch = result.nextBatch(); batch != null; batch = result.nextBatch()) {
        heldBytes = cutter.accept(batch).isEmpty() ? heldBytes + batch.wireSize() : 0;
        assertThat(heldBytes).isLessThanOrEqualTo(32L << 20);
      }
      assertThat(result.completion().rowsReturned()).isEqualTo(400);
    }
  }

  @Test
  void refusesRowsFromOutsideItsRange() {
    assertThatThrownBy(() -> cutter.accept(batch(1, 2, "8 + x")))
        .isInstanceOf(ScanException.class)
        .hasMessageContaining("[9, 11)");
  }

  /** Feeds batches of 1,000 rows that all have the range's first timestamp. */
  private List<ScanStep> feedOneTimestamp(StepCutter target, long firstId, int batches) {
    List<ScanStep> steps = new ArrayList<>();
    for (int i = 0; i < batches; i++) {
      steps.addAll(target.accept(batch(firstId + i * 1_000L, 1_000, "10")));
    }
    return steps;
  }

  /** Makes rows with consecutive ids. The time is an expression in x, which counts from 1. */
  private ResultBatch batch(long firstId, int rows, String time) {
    String sql = "SELECT x + %d id, cast(%s AS TIMESTAMP) ts FROM long_sequence(%d)";
    try (QueryResult result = client.query(sql.formatted(firstId - 1, time, rows))) {
      ResultBatch batch = result.nextBatch().materialize();
      result.completion();
      return batch;
    }
  }

  private static List<Long> idsOf(List<ScanStep> steps) {
    List<Long> ids = new ArrayList<>();
    steps.forEach(step -> take(step, ids));
    return ids;
  }

  private static RangePosition last(List<ScanStep> steps) {
    return (RangePosition) steps.get(steps.size() - 1).next();
  }
}
