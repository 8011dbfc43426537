package io.qwp.client.table.scan.internal.digest;

import java.util.function.Supplier;

/**
 * Adds the rows of one query to a digest, in bounded memory: past a limit, the digest becomes a
 * sketch.
 */
public final class RowLog {
  /** Adding to a sketch copies it, so rows are gathered first. */
  private static final int SKETCH_BATCH_ROWS = 1 << 16;

  private final int limit;
  private RowDigest base;
  private RowList.Builder added;

  /**
   * Starts from a digest.
   *
   * @param expected about how many rows will be added
   * @param limit the most rows to add to a list
   */
  public RowLog(RowDigest base, long expected, int limit) {
    this.base = base;
    this.limit = limit;
    this.added = new RowList.Builder((int) Math.max(0, Math.min(expected, room())));
  }

  /** Whether so many more rows would turn a list into a sketch. */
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

  /** The digest as it is now. Taking it costs nothing, and any thread may work it out later. */
  public Supplier<RowDigest> snapshot() {
    RowDigest before = base;
    RowList rows = added.build();
    return () -> before.plus(rows);
  }

  public RowDigest digest() {
    return snapshot().get();
  }
}
