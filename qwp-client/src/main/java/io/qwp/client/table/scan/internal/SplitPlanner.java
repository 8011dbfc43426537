package io.qwp.client.table.scan.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.query.AppliedWrites;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Divides a scan into time ranges with about the same number of rows, however the rows are spread
 * over time. The ranges are in time order and do not overlap.
 */
public final class SplitPlanner {
  /** The largest number of splits that a user may ask for. Planning takes a query for each. */
  public static final int MAX_SPLITS = 4096;

  private static final long MIN_SPLIT_ROWS = 250_000;
  private static final long MAX_SPLIT_ROWS = 32_000_000;
  private static final int SPLITS_PER_READER = 4;

  private final QwpQueryClient client;
  private final Scan scan;
  private final RowCounter counter;
  private final int readers;
  private final int splits;

  /**
   * Creates a planner.
   *
   * @param readers the number of readers that run in parallel
   * @param splits the number of splits to aim for, or 0 to derive it from the readers and the row
   *     count
   */
  public SplitPlanner(QwpQueryClient client, Scan scan, int readers, int splits) {
    this.client = client;
    this.scan = scan;
    this.counter = new RowCounter(client, scan.relation());
    this.readers = readers;
    this.splits = splits;
  }

  /** Throws {@link IllegalArgumentException} unless a user may ask for this number of splits. */
  public static void checkSplits(int splits) {
    if (splits < 1 || splits > MAX_SPLITS) {
      throw new IllegalArgumentException(
          "A read has 1 to %d splits, but got %d.".formatted(MAX_SPLITS, splits));
    }
  }

  /** Plans a bounded read that includes every write acknowledged so far. */
  public List<CountedRange> plan() {
    if (scan.range().isEmpty()) {
      return List.of();
    }
    AppliedWrites.await(client, scan.relation());
    boolean countingDoublesTheWork = !isStored() && (splits == 0 ? readers : splits) == 1;
    if (scan.relation().time().isEmpty() || scan.isLimited() || countingDoublesTheWork) {
      return List.of(new CountedRange(scan.range(), 0));
    }
    return cut(counter.measure(scan.range()));
  }

  /** Divides a range whose rows have already been counted. */
  List<CountedRange> cut(CountedRange whole) {
    List<CountedRange> result = new ArrayList<>();
    TimeRange rest = whole.range();
    long rowsLeft = whole.rows();
    for (long left = splitCount(rowsLeft); left > 1 && rowsLeft > 1 && !rest.isEmpty(); left--) {
      OptionalLong boundary = counter.timeAt(rest, Math.max(1, rowsLeft / left));
      if (boundary.isEmpty()) {
        break;
      }
      // Rows with the same timestamp always stay in one split.
      TimeRange head = rest.endingAt(Math.max(boundary.getAsLong(), rest.from() + 1));
      long rows = isStored() ? counter.count(head) : rowsLeft / left;
      result.add(new CountedRange(head, rows));
      rest = rest.startingAt(head.to());
      rowsLeft -= rows;
    }
    if (!rest.isEmpty()) {
      result.add(new CountedRange(rest, Math.max(0, rowsLeft)));
    }
    return result;
  }

  private long splitCount(long rows) {
    if (splits > 0) {
      return splits;
    }
    // The server may compute the whole view or query again for each split, so use few.
    if (!isStored()) {
      return Math.min(readers, rows / MIN_SPLIT_ROWS);
    }
    long forReaders =
        readers == 1 ? 1 : Math.min((long) readers * SPLITS_PER_READER, rows / MIN_SPLIT_ROWS);
    return Math.min(MAX_SPLITS, Math.max(forReaders, rows / MAX_SPLIT_ROWS));
  }

  private boolean isStored() {
    return scan.relation().kind() == Relation.Kind.STORED;
  }
}
