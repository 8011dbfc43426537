package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts the batches of one query into steps.
 *
 * <p>Two queries may return the rows of one timestamp in different orders. A step therefore ends
 * only where the timestamp changes, and the rows of the last timestamp are held back until a later
 * row arrives. If too many rows share a timestamp, they are emitted anyway, and the position
 * records their count and checksum, which a resumed query must match. If there is no time column,
 * all rows are treated as having the same timestamp.
 */
final class StepCutter {
  private static final int MAX_HELD_ROWS = 65_536;
  private static final long MAX_HELD_BYTES = 32L << 20;

  private final Relation relation;
  private final int timeIndex;
  private final RangePosition start;
  private final List<RowRun> held = new ArrayList<>();
  private long heldRows;
  private long heldBytes;
  private long skippedRows;
  private long skippedChecksum;
  private RangePosition position;

  /** The timestamp of the last row that was accepted. */
  private long lastTime;

  StepCutter(Scan scan, RangePosition start) {
    this.relation = scan.relation();
    this.timeIndex = scan.timeIndex();
    this.start = start;
    this.position = start;
    this.lastTime = start.time();
  }

  List<ScanStep> accept(ResultBatch batch) {
    List<ScanStep> steps = new ArrayList<>();
    int rows = batch.rowCount();
    checkInRange(time(batch, 0), time(batch, rows - 1));
    int row = skipRowsDone(batch);
    int lastGroup = row;
    if (row < rows) {
      lastGroup = firstRowFrom(batch, row, time(batch, rows - 1));
      if (lastGroup == row && time(batch, row) != lastTime && isInsideGroup()) {
        steps.add(step(range(lastTime + 1)));
      }
    }
    while (row < lastGroup) {
      long through = time(batch, Math.min(row + ScanStep.USUAL_ROWS, lastGroup) - 1);
      int end = firstRowFrom(batch, row, through + 1);
      held.add(new RowRun(batch, row, end));
      steps.add(step(range(through + 1)));
      row = end;
    }
    if (row < rows) {
      hold(new RowRun(batch, row, rows), steps);
    }
    return steps;
  }

  /** Returns the last step of a query that has read every row before {@code end}. */
  ScanStep finish(long end) {
    if (skippedRows < start.rowsDone()) {
      throw changed();
    }
    return step(range(end));
  }

  /** Rejects rows outside the requested range, which another split would read too. */
  private void checkInRange(long first, long last) {
    TimeRange found = TimeRange.closed(first, last);
    if (!found.intersect(start.range()).equals(found)) {
      throw new ScanException(
          "Asked for the timestamps %s of %s, the server sent %s."
              .formatted(start.range(), relation, found));
    }
  }

  private boolean isInsideGroup() {
    return !held.isEmpty() || position.rowsDone() > 0;
  }

  private void hold(RowRun run, List<ScanStep> steps) {
    lastTime = time(run.batch(), run.from());
    held.add(run);
    heldRows += run.size();
    heldBytes += run.batch().wireSize();
    if (heldRows <= MAX_HELD_ROWS && heldBytes <= MAX_HELD_BYTES) {
      return;
    }
    for (RowRun whole : takeHeld()) {
      for (int from = whole.from(); from < whole.to(); from += ScanStep.USUAL_ROWS) {
        RowRun part =
            new RowRun(whole.batch(), from, Math.min(from + ScanStep.USUAL_ROWS, whole.to()));
        position =
            new RangePosition(
                range(lastTime),
                position.rowsDone() + part.size(),
                position.checksum() + RowHash.sum(part));
        steps.add(new ScanStep(List.of(part), position));
      }
    }
  }

  private ScanStep step(TimeRange rest) {
    position = RangePosition.of(rest);
    return new ScanStep(takeHeld(), position);
  }

  private List<RowRun> takeHeld() {
    List<RowRun> runs = List.copyOf(held);
    held.clear();
    heldRows = 0;
    heldBytes = 0;
    return runs;
  }

  /**
   * Skips the rows that an earlier query already emitted, and returns the index of the first new
   * one.
   */
  private int skipRowsDone(ResultBatch batch) {
    int rows = (int) Math.min(batch.rowCount(), start.rowsDone() - skippedRows);
    if (rows > 0) {
      skippedRows += rows;
      skippedChecksum += RowHash.sum(new RowRun(batch, 0, rows));
      if (skippedRows == start.rowsDone() && skippedChecksum != start.checksum()) {
        throw changed();
      }
    }
    return rows;
  }

  /**
   * Returns the index of the first row, from {@code row} on, whose timestamp is at least {@code
   * time}.
   */
  private int firstRowFrom(ResultBatch batch, int row, long time) {
    int low = row;
    int high = batch.rowCount();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (time(batch, middle) < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long time(ResultBatch batch, int row) {
    if (timeIndex < 0) {
      return start.time();
    }
    return TimeColumn.valueAt(batch.column(timeIndex), row);
  }

  private TimeRange range(long from) {
    return start.range().startingAt(from);
  }

  private ScanException changed() {
    String where =
        timeIndex < 0
            ? "It has no time column to resume by"
            : "It stopped among the many rows at "
                + relation.time().orElseThrow().toInstant(start.time());
    return new ScanException(
        ("Cannot resume reading %s. %s, and the %d rows that come first now are not those that were"
                + " read before, so going on would repeat or skip rows. Start the read again.")
            .formatted(relation, where, start.rowsDone()));
  }
}
