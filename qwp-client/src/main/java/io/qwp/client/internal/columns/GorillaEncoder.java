package io.qwp.client.internal.columns;

import static io.qwp.client.internal.columns.GorillaDecoder.FIELD_BITS;
import static io.qwp.client.internal.columns.GorillaDecoder.PREFIX_BITS;

import io.qwp.client.internal.bytes.ByteWriter;
import java.util.stream.IntStream;

/** Compresses timestamps as deltas of deltas. Differences wrap around in 64 bits. */
public final class GorillaEncoder {
  private static final int MIN_VALUES = 3;

  /** Maps the number of bits of a signed value to the smallest bucket that can hold it. */
  private static final int[] BUCKET_BY_BITS =
      IntStream.rangeClosed(0, Integer.SIZE)
          .map(bits -> (int) IntStream.of(FIELD_BITS).filter(field -> field < bits).count())
          .toArray();

  private GorillaEncoder() {}

  /**
   * Encodes a range of 64-bit values. Returns false if there are too few values, or if a delta of
   * deltas needs more than 32 bits. The caller must then discard the partial output.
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
      // A lookup table avoids branches, which are unpredictable when timestamps have jitter.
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
