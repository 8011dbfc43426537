package io.qwp.client.table.scan;

import io.qwp.client.codec.ColumnView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes the rows of one timestamp that were read before out of a new read, in whatever order. */
final class DoneRows {
  private final long time;
  private final int timeIndex;
  private final Map<Long, Integer> copies = new HashMap<>();

  DoneRows(TailPosition position, int timeIndex) {
    this.time = position.time();
    this.timeIndex = timeIndex;
    position.edge().forEach(hash -> copies.merge(hash, 1, Integer::sum));
  }

  /** Returns the rows that are new. Each row that was done cancels one equal row. */
  List<RowRun> subtractFrom(List<RowRun> runs) {
    if (copies.isEmpty()) {
      return runs;
    }
    List<RowRun> fresh = new ArrayList<>();
    for (RowRun run : runs) {
      ColumnView times = run.batch().column(timeIndex);
      int from = run.from();
      for (int row = from; row < run.to() && times.getLong(row) == time; row++) {
        long hash = RowHash.of(run.batch(), row);
        if (copies.containsKey(hash)) {
          copies.computeIfPresent(hash, (key, count) -> count == 1 ? null : count - 1);
          if (from < row) {
            fresh.add(new RowRun(run.batch(), from, row));
          }
          from = row + 1;
        }
      }
      // Even an empty run says when its batch can be released.
      fresh.add(new RowRun(run.batch(), from, run.to()));
    }
    return fresh;
  }

  /** The hashes that a read from {@code position} has yet to meet. */
  List<Long> leftAt(Position position) {
    if (position.time() != time) {
      return List.of();
    }
    List<Long> hashes = new ArrayList<>();
    copies.forEach((hash, count) -> hashes.addAll(Collections.nCopies(count, hash)));
    return hashes;
  }
}
