package io.qwp.client.journal.internal;

import java.util.Arrays;

/** The recovered frames of transactions that were rolled back or never finished. */
final class CancelledFrames {
  /** Ascending: the first sequence number of each range, then the one after its last. */
  private long[] edges = new long[8];

  private int size;

  /** Adds a range, both ends included, that lies above all earlier ones. */
  void add(long first, long last) {
    if (size > 0 && edges[size - 1] == first) {
      edges[size - 1] = last + 1;
      return;
    }
    if (size == edges.length) {
      edges = Arrays.copyOf(edges, 2 * size);
    }
    edges[size++] = first;
    edges[size++] = last + 1;
  }

  boolean contains(long sequence) {
    int found = Arrays.binarySearch(edges, 0, size, sequence);
    int edgesAtOrBelow = found >= 0 ? found + 1 : -found - 1;
    return edgesAtOrBelow % 2 == 1;
  }
}
