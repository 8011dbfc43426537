package io.qwp.client.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.error.ProtocolException;
import java.util.Arrays;
import java.util.Objects;

/**
 * Reads QWP's primitives from a range of an array. A read beyond the end of the range throws {@link
 * ProtocolException}.
 */
public final class ByteReader {
  private final byte[] array;
  private final int limit;
  private int position;

  public ByteReader(byte[] array, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, array.length);
    this.array = array;
    this.position = offset;
    this.limit = offset + length;
  }

  public byte[] array() {
    return array;
  }

  /** The index in {@link #array()} of the next byte. */
  public int position() {
    return position;
  }

  public int remaining() {
    return limit - position;
  }

  /** Throws unless {@code length} more bytes are there. Call it before allocating for them. */
  public void require(long length) {
    if (length < 0 || length > remaining()) {
      throw new ProtocolException(
          "the message is cut short: it needs %s more bytes, but has %d"
              .formatted(Long.toUnsignedString(length), remaining()));
    }
  }

  /** Throws if any bytes are left. */
  public void requireEnd() {
    if (remaining() > 0) {
      throw new ProtocolException(
          "the message has " + remaining() + " bytes after its last column");
    }
  }

  /** Skips {@code length} bytes and returns the index of the first. */
  public int skip(long length) {
    require(length);
    int start = position;
    position += (int) length;
    return start;
  }

  public int readU8() {
    return array[skip(1)] & 0xFF;
  }

  public int readU16() {
    return LittleEndian.getShort(array, skip(Short.BYTES)) & 0xFFFF;
  }

  public int readInt() {
    return LittleEndian.getInt(array, skip(Integer.BYTES));
  }

  public long readLong() {
    return LittleEndian.getLong(array, skip(Long.BYTES));
  }

  /** Reads unsigned LEB128. A value of 2^63 or more comes back negative. */
  public long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readU8();
      if (shift == 63 && next > 1) {
        break;
      }
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new ProtocolException("a varint is longer than 64 bits");
  }

  /** Reads a varint that may not exceed {@code max}; {@code what} names it in the error. */
  public int readCount(String what, int max) {
    long value = readVarint();
    if (value < 0 || value > max) {
      throw new ProtocolException(
          "%s is %s, but can be at most %d".formatted(what, Long.toUnsignedString(value), max));
    }
    return (int) value;
  }

  /** Reads varints that may not exceed {@code max}, and stores them as 32-bit numbers. */
  public void readSymbolIds(byte[] target, int count, int max) {
    if (readOneByteIds(target, count, max)) {
      return;
    }
    int at = position;
    for (int i = 0; i < count; i++) {
      int id = Integer.MAX_VALUE;
      int length = 1;
      if (at < limit && array[at] >= 0) {
        id = array[at];
      } else if (at + 1 < limit && array[at + 1] >= 0) {
        id = (array[at] & 0x7F) | array[at + 1] << 7;
        length = 2;
      }
      if (id <= max) {
        at += length;
      } else {
        // The id is too long for the fast path, or is invalid, which the slow path reports.
        position = at;
        id = readCount("a symbol id", max);
        at = position;
      }
      LittleEndian.putInt(target, i * Integer.BYTES, id);
    }
    position = at;
  }

  /** Reads the ids if all have one byte, as in most columns. This loop has no branches. */
  private boolean readOneByteIds(byte[] target, int count, int max) {
    int at = position;
    if (count == 0 || count > remaining() || array[at] < 0) {
      return false;
    }
    int invalid = 0;
    for (int i = 0; i < count; i++) {
      int id = array[at + i];
      invalid |= id | (max - id);
      LittleEndian.putInt(target, i * Integer.BYTES, id);
    }
    position += invalid < 0 ? 0 : count;
    return invalid >= 0;
  }

  /** Copies bytes that follow a varint length. */
  public byte[] readBytes() {
    int start = skip(readVarint());
    return Arrays.copyOfRange(array, start, position);
  }

  /** Reads UTF-8 that follows a varint length. */
  public String readString() {
    return readUtf8(readVarint());
  }

  /** Reads UTF-8 that follows a 16-bit length. */
  public String readString16() {
    return readUtf8(readU16());
  }

  private String readUtf8(long length) {
    int start = skip(length);
    return new String(array, start, position - start, UTF_8);
  }
}
