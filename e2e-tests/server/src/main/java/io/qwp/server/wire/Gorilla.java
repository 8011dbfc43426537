package io.qwp.server.wire;

import io.netty.buffer.ByteBuf;

/**
 * Delta-of-delta coding of timestamps: two plain values, then for each further one a run of up to
 * four one-bits that selects a field width, and that field. Bits fill each byte from the lowest.
 */
public final class Gorilla {
  public static final int RAW = 0;
  public static final int ENCODED = 1;

  /** The field width by the number of leading one-bits. */
  private static final int[] FIELD_BITS = {0, 7, 9, 12, 32};

  private static final int MAX_ONES = 4;

  private Gorilla() {}

  /** Reads {@code count} values into an array. */
  public static void decode(WireReader in, long[] values, int count) {
    for (int i = 0; i < Math.min(count, 2); i++) {
      values[i] = in.i64();
    }
    if (count <= 2) {
      return;
    }
    long stream = in.position();
    long available = in.remaining();
    long bit = 0;
    long value = values[1];
    long delta = value - values[0];
    for (int i = 2; i < count; i++) {
      long offset = bit >>> 3;
      long left = available - offset;
      // Past the end this reads zeros, and the final take() rejects the message.
      long word =
          left >= Long.BYTES
              ? Memory.getLong(stream + offset)
              : Memory.getUnsigned(stream + offset, (int) left);
      word >>>= bit & 7;
      if ((word & 1) == 0) {
        bit++;
      } else {
        int ones = Math.min(Long.numberOfTrailingZeros(~word), MAX_ONES);
        int prefix = Math.min(ones + 1, MAX_ONES);
        int field = FIELD_BITS[ones];
        delta += word << (Long.SIZE - prefix - field) >> (Long.SIZE - field);
        bit += prefix + field;
      }
      value += delta;
      values[i] = value;
    }
    in.take((bit + 7) >>> 3);
  }

  /** Writes an encoding byte and the values: encoded if that is possible and shorter, else raw. */
  public static void encode(long values, int count, ByteBuf out) {
    int mark = out.writerIndex();
    if (count < 3 || !tryEncode(values, count, out.writeByte(ENCODED))) {
      Memory.append(out.writerIndex(mark).writeByte(RAW), values, count * Long.BYTES);
    }
  }

  private static boolean tryEncode(long values, int count, ByteBuf out) {
    Memory.append(out, values, 2 * Long.BYTES);
    long at = Memory.reserve(out, count * Long.BYTES);
    long previous = Memory.getLong(values + Long.BYTES);
    long delta = previous - Memory.getLong(values);
    long pending = 0;
    int pendingBits = 0;
    for (int i = 2; i < count; i++) {
      long value = Memory.getLong(values + (long) i * Long.BYTES);
      long change = value - previous - delta;
      delta = value - previous;
      previous = value;
      if (change == 0) {
        pendingBits++;
      } else if (change == (int) change) {
        int ones = onesFor(change);
        int prefix = Math.min(ones + 1, MAX_ONES);
        long field = change & ((1L << FIELD_BITS[ones]) - 1);
        pending |= (((1L << ones) - 1) | field << prefix) << pendingBits;
        pendingBits += prefix + FIELD_BITS[ones];
      } else {
        return false;
      }
      // Storing after every code is quicker than a branch that jitter makes unpredictable.
      Memory.putLong(at, pending);
      at += pendingBits >>> 3;
      pending >>>= pendingBits & ~7;
      pendingBits &= 7;
    }
    Memory.putLong(at, pending);
    Memory.advanceTo(out, at + ((pendingBits + 7) >>> 3));
    return true;
  }

  private static int onesFor(long change) {
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(change ^ (change >> 63));
    return 1
        + ((FIELD_BITS[1] - bits) >>> 31)
        + ((FIELD_BITS[2] - bits) >>> 31)
        + ((FIELD_BITS[3] - bits) >>> 31);
  }
}
