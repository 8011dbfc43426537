package io.qwp.server.wire;

/** Reads a message in native memory. Any read past its end is a PARSE_ERROR. */
public final class WireReader {
  private long position;
  private long limit;

  public WireReader(long address, int length) {
    position = address;
    limit = address + length;
  }

  public long position() {
    return position;
  }

  public long remaining() {
    return limit - position;
  }

  /** Limits the reader to the next {@code bytes} bytes. */
  public void confine(long bytes) {
    require(bytes);
    limit = position + bytes;
  }

  /** Rejects the message unless it has this many bytes left. */
  public void require(long bytes) {
    if (bytes < 0 || bytes > limit - position) {
      throw Status.PARSE_ERROR.because(
          "message is truncated [needed=" + bytes + ", left=" + remaining() + ']');
    }
  }

  /** Steps over bytes and returns their address. */
  public long take(long bytes) {
    require(bytes);
    long start = position;
    position += bytes;
    return start;
  }

  public int u8() {
    return Memory.getByte(take(1)) & 0xFF;
  }

  public int u16() {
    return Memory.getShort(take(2)) & 0xFFFF;
  }

  public int i32() {
    return Memory.getInt(take(4));
  }

  public long i64() {
    return Memory.getLong(take(8));
  }

  public long varint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = u8();
      if (shift == 63 && next > 1) {
        break;
      }
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw Status.PARSE_ERROR.because("varint overflow");
  }

  /** Reads a varint that must lie within {@code 0..max}. */
  public int varint(int max, String what) {
    long value = varint();
    if (value < 0 || value > max) {
      throw outOfRange(what, value, max);
    }
    return (int) value;
  }

  /** Reads varints that must lie within {@code 0..max}. Those of one or two bytes are quick. */
  public void varints(long[] values, int count, int max, String what) {
    long at = position;
    for (int i = 0; i < count; i++) {
      int pair = limit - at >= Short.BYTES ? Memory.getShort(at) : -1;
      int value = pair & 0x7F;
      if ((pair & 0x80) == 0) {
        at++;
      } else if (pair >= 0) {
        value |= pair >> 8 << 7;
        at += Short.BYTES;
      } else {
        position = at;
        value = varint(max, what);
        at = position;
      }
      if (value > max) {
        throw outOfRange(what, value, max);
      }
      values[i] = value;
    }
    position = at;
  }

  /** Reads the width of a geohash. */
  public int geohashBits() {
    int bits = varint(60, "geohash precision");
    if (bits == 0) {
      throw Status.PARSE_ERROR.because("geohash precision is 0");
    }
    return bits;
  }

  /** Reads UTF-8 text with a varint length prefix. */
  public String string(int maxBytes, String what) {
    return text(varint(maxBytes, what), what);
  }

  /** Reads UTF-8 text of a known length. */
  public String text(int length, String what) {
    long address = take(length);
    if (!Memory.isUtf8(address, length)) {
      throw Status.PARSE_ERROR.because("invalid UTF-8 in " + what);
    }
    return Memory.getString(address, length);
  }

  private static Rejection outOfRange(String what, long value, int max) {
    return Status.PARSE_ERROR.because(
        what + " out of range [value=" + Long.toUnsignedString(value) + ", max=" + max + ']');
  }
}
