package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.TailSettings;

/**
 * The sizes that bound a continuous read's memory and work.
 *
 * @param recentRows so many of the newest rows are remembered one by one
 * @param blockRows the usual size of a block, and so of the read that a late row causes
 * @param windowRows the most rows that one query reads for the first time
 * @param smallRows a list of up to so many rows is no larger than a sketch, and as cheap to read
 *     again as to search
 * @param historyBytes for the digests of all other rows. Flink sends them in one message, which it
 *     limits to 10 MB.
 */
public record Limits(
    int recentRows, int blockRows, int windowRows, int smallRows, long historyBytes) {

  public static Limits of(TailSettings settings) {
    int window = Math.max(1 << 16, Math.min(settings.recentRows(), 1 << 20));
    return new Limits(settings.recentRows(), window / 4, window, 1024, 8L << 20);
  }

  /** The most rows in one list. Only the rows of a single timestamp can come near it. */
  public int listRows() {
    return 2 * windowRows;
  }

  /** Sketches are merged up to this size. Beyond it they are made less precise instead. */
  long mergedRows() {
    return 16L * blockRows;
  }
}
