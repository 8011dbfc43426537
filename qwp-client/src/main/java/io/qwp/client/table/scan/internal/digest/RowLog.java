package io.qwp.client.table.scan.internal.digest;

import java.util.function.Supplier;

/**
 * Adds the rows of one query to a digest. To bound memory, a list is converted to a sketch once it
 * passes a size limit.
 */
public final class RowLog {
  /** Adding to a sketch copies it, so rows are added in batches of this size. */
  private static final int SKETCH_BATCH_ROWS = 1 << 16;

  private final int limit;
  private RowDigest base;
  private RowList.Builder added;

  /**
   * Creates a log that adds to the given digest.
   *
   * @param expected an estimate of how many rows will be added
   * @param limit the most rows that may be added before a list becomes a sketch
   */
  public RowLog(RowDigest base, long expected, int limit) {
    this.base = base;
    this.limit = limit;
    this.added = new RowList.Builder((int) Math.max(0, Math.min(expected, room())));
  }

  /** Returns whether adding this many rows would convert the list to a sketch. */
  public boolean wouldSpill(int rows) {
    return base instanceof RowList && added.size() + rows > limit;
  }

  public void add(long[] times, long[] prints, int from, int to) {
    added.add(times, prints, from, to);
    if (added.size() > room()) {
      base = base.toSketch(RowSketch.FULL_WIDTH).plus(added.build());
      added = new RowList.Builder(0);
    }
  }

  private int room() {
    return base instanceof RowList ? limit : SKETCH_BATCH_ROWS;
  }

  /** Captures the current state cheaply. Any thread can compute the digest from it later. */
  public Supplier<RowDigest> snapshot() {
    RowDigest before = base;
    RowList rows = added.build();
    return () -> before.plus(rows);
  }

  public RowDigest digest() {
    return snapshot().get();
  }
}
