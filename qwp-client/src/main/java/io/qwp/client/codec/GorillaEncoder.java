package io.qwp.client.codec;

/** Compresses timestamps as deltas of deltas. Differences wrap around in 64 bits. */
final class GorillaEncoder {
  private static final int MIN_VALUES = 3;

  private GorillaEncoder() {}

  /**
   * Encodes a range of 64-bit values. Returns false, leaving part of its output, if they are too
   * few or a delta of deltas needs more than 32 bits.
   */
  static boolean encode(byte[] values, int from, int to, ByteWriter out) {
    if (to - from < MIN_VALUES) {
      return false;
    }
    long first = LittleEndian.getLong(values, from * Long.BYTES);
    long previous = LittleEndian.getLong(values, (from + 1) * Long.BYTES);
    out.writeLong(first);
    out.writeLong(previous);
    long previousDelta = previous - first;
    long pending = 0;
    int pendingBits = 0;
    for (int i = from + 2; i < to; i++) {
      long value = LittleEndian.getLong(values, i * Long.BYTES);
      long change = value - previous - previousDelta;
      previousDelta = value - previous;
      previous = value;
      // Each code is its prefix, lowest bit first, and then the field.
      long code;
      int bits;
      if (change == 0) {
        code = 0;
        bits = 1;
      } else if (change >= -64 && change < 64) {
        code = 0b01 | (change & 0x7F) << 2;
        bits = 9;
      } else if (change >= -256 && change < 256) {
        code = 0b011 | (change & 0x1FF) << 3;
        bits = 12;
      } else if (change >= -2048 && change < 2048) {
        code = 0b0111 | (change & 0xFFF) << 4;
        bits = 16;
      } else if (change == (int) change) {
        code = 0b1111 | (change & 0xFFFFFFFFL) << 4;
        bits = 36;
      } else {
        return false;
      }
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
