package io.qwp.client.table.scan.internal.query;

import java.io.Serializable;

/**
 * The timestamps from {@code from}, inclusive, to {@code to}, exclusive, in the time column's unit.
 * The limits of {@code long} mean unbounded, and a NULL timestamp counts as the minimum.
 */
public record TimeRange(long from, long to) implements Serializable {
  public static final TimeRange ALL = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);
  public static final TimeRange EMPTY = new TimeRange(0, 0);

  /** The timestamps from {@code first} to {@code last}, both included. */
  public static TimeRange closed(long first, long last) {
    return new TimeRange(first, last == Long.MAX_VALUE ? last : last + 1);
  }

  public boolean isEmpty() {
    return from >= to;
  }

  public TimeRange startingAt(long newFrom) {
    return new TimeRange(newFrom, to);
  }

  public TimeRange endingAt(long newTo) {
    return new TimeRange(from, newTo);
  }

  public TimeRange intersect(TimeRange other) {
    return new TimeRange(Math.max(from, other.from), Math.min(to, other.to));
  }

  /** Returns the smallest range that contains both ranges. */
  public TimeRange span(TimeRange other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    return new TimeRange(Math.min(from, other.from), Math.max(to, other.to));
  }

  /** Returns the number of timestamps in the range, saturating at {@code Long.MAX_VALUE}. */
  public long width() {
    long width = to - from;
    return isEmpty() ? 0 : width < 0 ? Long.MAX_VALUE : width;
  }

  @Override
  public String toString() {
    return "[%s, %s)".formatted(from == Long.MIN_VALUE ? "" : from, to == Long.MAX_VALUE ? "" : to);
  }
}
