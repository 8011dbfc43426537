package io.qwp.beam.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.TimeRange;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.splittabledofn.SplitResult;
import org.junit.jupiter.api.Test;

class RangeTrackerTest {
  @Test
  void aTrackerSharesOutItsRowsAndReportsProgress() {
    RangeTracker tracker = new RangeTracker(new CountedRange(new TimeRange(0, 1000), 100));
    tracker.tryClaim(new TimeRange(0, 200));

    assertThat(tracker.getProgress()).isEqualTo(RestrictionTracker.Progress.from(20, 80));
    assertThat(tracker.trySplit(0.5))
        .isEqualTo(
            SplitResult.of(
                new CountedRange(new TimeRange(0, 600), 60),
                new CountedRange(new TimeRange(600, 1000), 40)));
    assertThatThrownBy(tracker::checkDone).hasMessageContaining("[200, 600)");
    assertThat(tracker.tryClaim(new TimeRange(200, 700))).isTrue();
    assertThat(tracker.tryClaim(new TimeRange(700, 800))).isFalse();
    assertThat(tracker.trySplit(0)).isNull();
    assertThat(new RangeTracker(new CountedRange(TimeRange.ALL, 0)).trySplit(0.5)).isNull();
  }
}
