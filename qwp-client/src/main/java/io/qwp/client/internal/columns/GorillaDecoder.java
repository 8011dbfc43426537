package io.qwp.client.internal.columns;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.bytes.Scratch;

/** Expands delta-of-delta coded timestamps to plain little-endian longs. */
public final class GorillaDecoder {
  private static final int PLAIN_VALUES = 2;

  /** Indexed by the number of ones that lead a code. Four ones have no closing zero. */
  static final int[] PREFIX_BITS = {1, 2, 3, 4, 4};

  static final int[] FIELD_BITS = {0, 7, 9, 12, 32};

  private GorillaDecoder() {}

  public static byte[] decode(ByteReader in, int count, Scratch scratch) {
    int plain = Math.min(count, PLAIN_VALUES);
    int start = in.skip((long) plain * Long.BYTES);
    in.require((count - plain + 7) / 8);
    byte[] values = scratch.take(count * Long.BYTES);
    System.arraycopy(in.array(), start, values, 0, plain * Long.BYTES);
    if (count > plain) {
      long bits = expand(in.array(), in.position(), values, count);
      // The loop may have read beyond the end of the message. In that case, this call throws.
      in.skip((bits + 7) / 8);
    }
    return values;
  }

  /** Fills in the values after the first two, and returns the number of bits that it used. */
  private static long expand(byte[] stream, int start, byte[] values, int count) {
    long value = LittleEndian.getLong(values, Long.BYTES);
    long delta = value - LittleEndian.getLong(values, 0);
    long used = 0;
    long window = 0;
    int available = 0;
    for (int i = PLAIN_VALUES; i < count; i++) {
      if (available < 36) {
        int skew = (int) used & 7;
        window = LittleEndian.getLongPadded(stream, start + (int) (used >>> 3)) >>> skew;
        available = Long.SIZE - skew;
      }
      int length = 1;
      if ((window & 1) != 0) {
        int ones = Long.numberOfTrailingZeros(~window | 0x10);
        length = PREFIX_BITS[ones] + FIELD_BITS[ones];
        delta += (window << (Long.SIZE - length)) >> (Long.SIZE - FIELD_BITS[ones]);
      }
      window >>>= length;
      available -= length;
      used += length;
      value += delta;
      LittleEndian.putLong(values, i * Long.BYTES, value);
    }
    return used;
  }
}
