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

  private static final int CODES_PER_WINDOW = 3;

  // Indexed by a code's first four bits. Tables avoid branches, which jitter makes unpredictable.
  private static final byte[] LENGTH_BY_PREFIX = new byte[16];
  private static final byte[] SHIFT_BY_PREFIX = new byte[16];

  static {
    for (int prefix = 0; prefix < 16; prefix++) {
      int ones = Integer.numberOfTrailingZeros(~prefix);
      LENGTH_BY_PREFIX[prefix] = (byte) (PREFIX_BITS[ones] + FIELD_BITS[ones]);
      SHIFT_BY_PREFIX[prefix] = (byte) (Long.SIZE - FIELD_BITS[ones]);
    }
  }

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
    int i = PLAIN_VALUES;
    while (i < count) {
      long window = LittleEndian.getLongPadded(stream, start + (int) (used >>> 3)) >>> (used & 7);
      if ((int) window == 0 && i + Integer.SIZE <= count) {
        // Evenly spaced timestamps take one zero bit each.
        for (int end = i + Integer.SIZE; i < end; i++) {
          value += delta;
          LittleEndian.putLong(values, i * Long.BYTES, value);
        }
        used += Integer.SIZE;
        continue;
      }
      // A window has at least 57 bits. That is enough for three short codes, or for one long one.
      boolean threeFit = i + CODES_PER_WINDOW <= count;
      for (int code = 0; code < CODES_PER_WINDOW; code++) {
        int prefix = (int) window & 0xF;
        if (code > 0 && (prefix == 0xF || !threeFit)) {
          break;
        }
        int length = LENGTH_BY_PREFIX[prefix];
        delta += ((window << -length) >> SHIFT_BY_PREFIX[prefix]) & -(window & 1);
        window >>>= length;
        used += length;
        value += delta;
        LittleEndian.putLong(values, i++ * Long.BYTES, value);
        if (prefix == 0xF) {
          break;
        }
      }
    }
    return used;
  }
}
