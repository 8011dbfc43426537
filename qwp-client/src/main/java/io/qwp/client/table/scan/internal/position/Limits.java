package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.TailSettings;

/**
 * The sizes that bound the memory and the work of a continuous read.
 *
 * @param recentRows how many of the newest rows keep individual fingerprints
 * @param blockRows the target size of a block, which is how many rows a late row causes to be read
 *     again
 * @param windowRows the most new rows that one query reads
 * @param smallRows the size up to which a list is no larger than a sketch, and is simply read again
 *     instead of searched
 * @param historyBytes the budget for the digests of all older rows. Flink sends them in one RPC
 *     message, which is limited to 10 MB.
 */
public record Limits(
    int recentRows, int blockRows, int windowRows, int smallRows, long historyBytes) {

  public static Limits of(TailSettings settings) {
    int window = Math.max(1 << 16, Math.min(settings.recentRows(), 1 << 20));
    return new Limits(settings.recentRows(), window / 4, window, 1024, 8L << 20);
  }

  /** The most rows in one list. Only rows that share a single timestamp can come close to it. */
  public int listRows() {
    return 2 * windowRows;
  }

  /**
   * The size up to which sketches are merged. Beyond it they are folded to a smaller width instead.
   */
  long mergedRows() {
    return 16L * blockRows;
  }
}
