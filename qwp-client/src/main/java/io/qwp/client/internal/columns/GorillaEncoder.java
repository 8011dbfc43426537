package io.qwp.client.internal.columns;

import static io.qwp.client.internal.columns.GorillaDecoder.FIELD_BITS;
import static io.qwp.client.internal.columns.GorillaDecoder.PREFIX_BITS;

import io.qwp.client.internal.bytes.ByteWriter;
import java.util.stream.IntStream;

/** Compresses timestamps as deltas of deltas. Differences wrap around in 64 bits. */
public final class GorillaEncoder {
  private static final int MIN_VALUES = 3;

  /** The first bucket whose field holds a signed value of so many bits. */
  private static final int[] BUCKET_BY_BITS =
      IntStream.rangeClosed(0, Integer.SIZE)
          .map(bits -> (int) IntStream.of(FIELD_BITS).filter(field -> field < bits).count())
          .toArray();

  private GorillaEncoder() {}

  /**
   * Encodes a range of 64-bit values. Returns false, leaving part of its output, if they are too
   * few or a delta of deltas needs more than 32 bits.
   */
  public static boolean encode(long[] values, int from, int to, ByteWriter out) {
    if (to - from < MIN_VALUES) {
      return false;
    }
    long first = values[from];
    long previous = values[from + 1];
    out.writeLong(first);
    out.writeLong(previous);
    long previousDelta = previous - first;
    long pending = 0;
    int pendingBits = 0;
    for (int i = from + 2; i < to; i++) {
      long value = values[i];
      long change = value - previous - previousDelta;
      previousDelta = value - previous;
      previous = value;
      // A table, not branches: with jitter, the bucket of the next value cannot be predicted.
      int signedBits = Long.SIZE - Long.numberOfLeadingZeros(change ^ (change << 1));
      if (signedBits > Integer.SIZE) {
        return false;
      }
      int bucket = BUCKET_BY_BITS[signedBits];
      int bits = PREFIX_BITS[bucket] + FIELD_BITS[bucket];
      // Each code is its prefix, as many ones as its bucket's number, and then the field.
      long code = (((1L << bucket) - 1) | (change << PREFIX_BITS[bucket])) & ((1L << bits) - 1);
      pending |= code << pendingBits;
      pendingBits += bits;
      if (pendingBits >= Long.SIZE) {
        out.writeLong(pending);
        pendingBits -= Long.SIZE;
        pending = code >>> (bits - pendingBits);
      }
    }
    out.writeLowBytes(pending, (pendingBits + 7) / Byte.SIZE);
    return true;
  }
}
