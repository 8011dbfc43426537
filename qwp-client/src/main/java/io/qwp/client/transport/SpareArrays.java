package io.qwp.client.transport;

import java.util.ArrayDeque;

/** A few recycled message arrays. The reading thread takes them; any thread gives them back. */
final class SpareArrays {
  private static final int SMALLEST_KEPT = 4 << 10;
  private static final int LARGEST_KEPT = 8 << 20;

  private final ArrayDeque<byte[]> arrays = new ArrayDeque<>();
  private final int limit;

  SpareArrays(int limit) {
    this.limit = limit;
  }

  /** An array of at least {@code size} bytes, with any content. */
  byte[] take(int size) {
    if (size < SMALLEST_KEPT) {
      return new byte[size];
    }
    byte[] spare;
    synchronized (this) {
      spare = arrays.pollLast();
    }
    // The batches of one result differ a little in size, so leave room for the next.
    return spare != null && spare.length >= size ? spare : new byte[size + size / 16];
  }

  synchronized void give(byte[] array) {
    if (array.length >= SMALLEST_KEPT && array.length <= LARGEST_KEPT && arrays.size() < limit) {
      arrays.addLast(array);
    }
  }
}
