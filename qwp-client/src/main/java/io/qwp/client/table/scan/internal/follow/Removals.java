package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.position.Block;
import io.qwp.client.table.scan.internal.position.TableWatch;
import io.qwp.client.table.scan.internal.query.TimeRange;

/** Tells rows that went with their partition, which is no error, from rows that changed. */
record Removals(FollowedTable table, TableWatch watch) {

  /** Whether the block's partition was dropped after these rows were read. It may have new ones. */
  boolean wereDropped(Block block, RowList missing, boolean canRetract) {
    if (table.scan().relation().isDerived()) {
      // A refresh can remove any row of a view. Only at its old end is that taken for expiry.
      return table.count(TimeRange.ALL.endingAt(block.range().to())) == 0
          && (!canRetract || watch.hasTtl() || table.count(TimeRange.ALL) == 0);
    }
    // Neither an upsert nor an UPDATE can leave a timestamp with fewer rows.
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

  /** A full refresh empties a view and fills it again in time order, so these rows may return. */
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

  /** From the first row to the last. */
  static TimeRange span(RowDigest rows) {
    return TimeRange.closed(rows.first(), rows.last());
  }
}
