package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.digest.ChangedTimes;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;

/**
 * The part of a block that one query reads.
 *
 * @param times the timestamps to read, or empty for the whole range
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
record Selection(TimeRange range, long[] times) {

  static Selection of(TimeRange range) {
    return new Selection(range, new long[0]);
  }

  static Selection of(ChangedTimes changed) {
    return new Selection(TimeRange.closed(changed.first(), changed.last()), changed.named());
  }

  /** Returns those of the given rows that the query would read. */
  RowList among(RowList rows) {
    return times.length == 0 ? rows.between(range.from(), range.to()) : rows.at(times);
  }

  Scan narrow(Scan scan) {
    return times.length < 2 ? scan : scan.where(scan.followedTime().isAnyOf(times));
  }
}
