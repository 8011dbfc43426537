package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Copies frames, reusing the arrays of acknowledged ones so that a steady stream allocates nothing.
 */
final class FrameCopies {
  private static final int MAX_SPARE_BYTES = 8 << 20;
  private static final int MIN_RECYCLED_BYTES = 1024;

  private final Queue<byte[]> spares = new ArrayDeque<>();
  private long spareBytes;

  Frame copyOf(Frame frame) {
    int length = frame.length();
    if (length < MIN_RECYCLED_BYTES) {
      return frame.copy();
    }
    byte[] array = spares.poll();
    spareBytes -= array == null ? 0 : array.length;
    if (array == null || array.length < length || array.length > length + length / 4) {
      array = new byte[length + length / 16];
    }
    System.arraycopy(frame.array(), frame.offset(), array, 0, length);
    return Frame.of(array, 0, length);
  }

  /** Takes back a copy that nothing reads any more. */
  void recycle(Frame copy) {
    byte[] array = copy.array();
    if (array.length >= MIN_RECYCLED_BYTES && spareBytes + array.length <= MAX_SPARE_BYTES) {
      spares.add(array);
      spareBytes += array.length;
    }
  }
}
