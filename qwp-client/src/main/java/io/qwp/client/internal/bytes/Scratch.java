package io.qwp.client.internal.bytes;

import java.util.ArrayList;
import java.util.List;

/**
 * Reusable scratch arrays for decoding one message. The messages of a result ask for similar sizes
 * in the same order, so the nth request gets the array that the nth request got last time.
 */
public final class Scratch {
  private final List<byte[]> arrays = new ArrayList<>();
  private int next;

  /** Returns an array of at least {@code size} bytes with any content, valid until a reset. */
  public byte[] take(int size) {
    // Batches differ a little in size, so a new array leaves room for the next.
    int capacity = size + size / 8;
    if (next == arrays.size()) {
      arrays.add(new byte[capacity]);
    } else if (arrays.get(next).length < size) {
      arrays.set(next, new byte[capacity]);
    }
    return arrays.get(next++);
  }

  /** Replaces the array that was taken last. */
  public byte[] retake(int size) {
    next--;
    return take(size);
  }

  public void reset() {
    arrays.subList(next, arrays.size()).clear();
    next = 0;
  }
}
