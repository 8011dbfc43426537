package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.query.TimeRange;

/**
 * The part of a bounded read that remains.
 *
 * @param rowsDone how many rows at the range's first timestamp have been emitted. It is 0 unless
 *     that timestamp has too many rows to hold back.
 * @param checksum an order-independent checksum of those rows
 */
public record RangePosition(TimeRange range, long rowsDone, long checksum) implements Position {

  /** Returns the position at the start of a range. */
  public static RangePosition of(TimeRange range) {
    return new RangePosition(range, 0, 0);
  }

  @Override
  public long time() {
    return range.from();
  }

  @Override
  public boolean isEndless() {
    return false;
  }
}
