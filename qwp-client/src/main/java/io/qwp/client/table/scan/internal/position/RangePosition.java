package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.query.TimeRange;

/**
 * What is left of a bounded read.
 *
 * @param rowsDone how many rows of the range's first timestamp are done. Only a timestamp with more
 *     rows than a scan holds back is ever left in the middle.
 * @param checksum of those rows, in any order
 */
public record RangePosition(TimeRange range, long rowsDone, long checksum) implements Position {

  /** The start of a range. */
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
