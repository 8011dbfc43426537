package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.TimeRange;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.splittabledofn.SplitResult;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a range of timestamps. The reader claims the span that its next rows come from.
 *
 * <p>A claim that reaches past the end of the range is shortened, so the reader must check the end
 * after each claim and drop the rows beyond it. The rows of one timestamp are never split, because
 * their order is not stable. Consecutive claims overlap while the reader is inside such a group.
 */
final class RangeTracker extends RestrictionTracker<CountedRange, TimeRange>
    implements RestrictionTracker.HasProgress {
  private CountedRange restriction;

  /** The first timestamp that is not claimed. */
  private long next;

  RangeTracker(CountedRange restriction) {
    this.restriction = restriction;
    next = restriction.range().from();
  }

  @Override
  public boolean tryClaim(TimeRange span) {
    if (span.from() >= end()) {
      return false;
    }
    next = Math.max(next, Math.min(span.to(), end()));
    return true;
  }

  @Override
  public CountedRange currentRestriction() {
    return restriction;
  }

  @Override
  public @Nullable SplitResult<CountedRange> trySplit(double fractionOfRemainder) {
    if (next >= end()
        || (fractionOfRemainder > 0 && (next == Long.MIN_VALUE || end() == Long.MAX_VALUE))) {
      return null;
    }
    // A double cannot hold a timestamp exactly, but it is precise enough for an offset.
    long offset = (long) (width(next, end()) * fractionOfRemainder);
    long at = next + (fractionOfRemainder > 0 ? Math.max(1, offset) : 0);
    if (at >= end() || at < next) {
      return null;
    }
    long rows = Math.round(restriction.rows() * shareBefore(at));
    CountedRange residual =
        new CountedRange(restriction.range().startingAt(at), restriction.rows() - rows);
    restriction = new CountedRange(restriction.range().endingAt(at), rows);
    return SplitResult.of(restriction, residual);
  }

  @Override
  public void checkDone() {
    if (next < end()) {
      throw new IllegalStateException(
          "The timestamps " + restriction.range().startingAt(next) + " were not read.");
    }
  }

  @Override
  public IsBounded isBounded() {
    return IsBounded.BOUNDED;
  }

  @Override
  public Progress getProgress() {
    double rows = Math.max(1, restriction.rows());
    double done = rows * shareBefore(next);
    return Progress.from(done, rows - done);
  }

  /** Estimates the fraction of the rows before this time, assuming that they are evenly spread. */
  private double shareBefore(long time) {
    long from = restriction.range().from();
    return time >= end() ? 1 : width(from, time) / width(from, end());
  }

  private static double width(long from, long to) {
    long width = to - from;
    return width >= 0 ? (double) width : (double) to - (double) from;
  }

  private long end() {
    return restriction.range().to();
  }
}
