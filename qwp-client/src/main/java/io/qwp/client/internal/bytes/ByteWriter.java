package io.qwp.client.internal.bytes;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** A growable heap array, written in QWP's little-endian order. Not thread-safe. */
public final class ByteWriter {
  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;
  private static final int MAX_UNMEASURED_CHARS = 1 << 16;

  private byte[] array;
  private int size;

  public ByteWriter() {
    this(64);
  }

  public ByteWriter(int initialCapacity) {
    array = new byte[initialCapacity];
  }

  /** The number of bytes that {@link #writeVarint} takes for this value. */
  public static int varintSize(long value) {
    return (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
  }

  /** The backing array, whose first {@link #size()} bytes count. A later write may replace it. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(array, size);
  }

  public void clear() {
    size = 0;
  }

  /** Drops everything after the first {@code newSize} bytes. */
  public void truncate(int newSize) {
    size = Objects.checkIndex(newSize, size + 1);
  }

  public void writeByte(int value) {
    int at = claim(1);
    array[at] = (byte) value;
  }

  public void writeShort(int value) {
    int at = claim(Short.BYTES);
    LittleEndian.putShort(array, at, (short) value);
  }

  public void writeInt(int value) {
    int at = claim(Integer.BYTES);
    LittleEndian.putInt(array, at, value);
  }

  public void writeLong(long value) {
    int at = claim(Long.BYTES);
    LittleEndian.putLong(array, at, value);
  }

  /** Writes the values with indexes from {@code from} up to {@code to}. */
  public void writeLongs(long[] values, int from, int to) {
    int at = claim(Math.multiplyExact(to - from, Long.BYTES));
    ByteBuffer.wrap(array, at, size - at)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(values, from, to - from);
  }

  /** Writes the lowest {@code byteCount} bytes of the value, eight at most. */
  public void writeLowBytes(long value, int byteCount) {
    writeLong(value);
    size -= Long.BYTES - byteCount;
  }

  /** Writes unsigned LEB128. */
  public void writeVarint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      writeByte((int) rest | 0x80);
    }
    writeByte((int) rest);
  }

  public void writeBytes(byte[] source) {
    writeBytes(source, 0, source.length);
  }

  public void writeBytes(byte[] source, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, source.length);
    int at = claim(length);
    System.arraycopy(source, offset, array, at, length);
  }

  /**
   * Writes text as UTF-8 with no length, and returns the number of bytes.
   *
   * @throws IllegalArgumentException if the text holds half a surrogate pair; nothing is written
   */
  public int writeUtf8(CharSequence text) {
    int length = text.length();
    int start = claim(length);
    byte[] target = array;
    for (int i = 0; i < length; i++) {
      char unit = text.charAt(i);
      if (unit >= 0x80) {
        size = start;
        return writeBeyondAscii(text);
      }
      target[start + i] = (byte) unit;
    }
    return length;
  }

  private int writeBeyondAscii(CharSequence text) {
    int length = text.length();
    // Reserving the worst case avoids a pass to measure the text, but would waste too much for
    // a huge one.
    int start = claim(1 + (length <= MAX_UNMEASURED_CHARS ? 3 * length : Utf8.length(text)));
    size = start;
    size = Utf8.encode(text, array, start);
    return size - start;
  }

  /** Writes QWP's {@code str}: a varint byte count, then UTF-8. */
  public void writeString(CharSequence text) {
    writeVarint(Utf8.length(text));
    writeUtf8(text);
  }

  /** Overwrites two bytes that were written before. */
  public void putShort(int position, int value) {
    LittleEndian.putShort(array, position, (short) value);
  }

  /** Overwrites four bytes that were written before. */
  public void putInt(int position, int value) {
    LittleEndian.putInt(array, position, value);
  }

  /** Adds {@code count} bytes for the caller to fill, and returns where they start. */
  public int claim(int count) {
    int start = size;
    if (count > array.length - start) {
      grow((long) start + count);
    }
    size = start + count;
    return start;
  }

  private void grow(long needed) {
    if (needed > MAX_CAPACITY) {
      throw new IllegalArgumentException("a buffer cannot hold " + needed + " bytes");
    }
    array = Arrays.copyOf(array, (int) Math.min(MAX_CAPACITY, Math.max(needed, 2L * array.length)));
  }
}
