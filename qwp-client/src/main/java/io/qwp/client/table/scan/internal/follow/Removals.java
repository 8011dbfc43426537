package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.TableWatch;
import io.qwp.client.table.scan.internal.query.TimeRange;

/**
 * Distinguishes rows that were dropped with their partition, which is not an error, from rows that
 * changed.
 */
record Removals(FollowedTable table, TableWatch watch) {

  /**
   * Returns whether the block's partition was dropped after the rows were read. It may have been
   * written again since.
   */
  boolean wereDropped(Block block, RowList missing, boolean canRetract) {
    if (table.scan().relation().isDerived()) {
      // A refresh can remove any row of a view, so only missing rows at the view's start count
      // as expired.
      return table.count(TimeRange.ALL.endingAt(block.range().to())) == 0
          && (!canRetract || watch.hasTtl() || table.count(TimeRange.ALL) == 0);
    }
    // An upsert or UPDATE never reduces the number of rows at a timestamp, so fewer rows mean
    // a drop.
    RowDigest known = block.rows();
    if (known instanceof RowList list) {
      return hasFewer(list, missing.first())
          || hasFewer(list, missing.last())
          || hasFewer(list, missing.time(missing.length() / 2))
          || table.count(span(known)) < known.size();
    }
    return table.count(span(known)) < known.size()
        || table.count(at(known.first())) == 0
        || table.count(at(known.last())) == 0;
  }

  /**
   * Returns whether the missing rows may come back, because a full refresh is refilling the view in
   * time order.
   */
  boolean awaitRefresh(RowDigest missing) {
    return table.scan().relation().isDerived()
        && table.count(TimeRange.ALL.startingAt(missing.last())) == 0
        && watch.isRefreshing();
  }

  private boolean hasFewer(RowList known, long time) {
    return table.count(at(time)) < known.between(time, time + 1).size();
  }

  private static TimeRange at(long time) {
    return TimeRange.closed(time, time);
  }

  /** Returns the range from the digest's first row to its last. */
  static TimeRange span(RowDigest rows) {
    return TimeRange.closed(rows.first(), rows.last());
  }
}
