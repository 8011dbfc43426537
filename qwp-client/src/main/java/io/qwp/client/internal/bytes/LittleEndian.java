package io.qwp.client.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers at any position of a byte array, in QWP's byte order. */
public final class LittleEndian {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private LittleEndian() {}

  public static short getShort(byte[] array, int position) {
    return (short) SHORTS.get(array, position);
  }

  public static int getInt(byte[] array, int position) {
    return (int) INTS.get(array, position);
  }

  public static long getLong(byte[] array, int position) {
    return (long) LONGS.get(array, position);
  }

  /** Reads a long as if zeros followed the end of the array. */
  public static long getLongPadded(byte[] array, int position) {
    if (position <= array.length - Long.BYTES) {
      return getLong(array, position);
    }
    int left = array.length - position;
    if (left >= Integer.BYTES) {
      // Combine two overlapping reads.
      long high = Integer.toUnsignedLong(getInt(array, array.length - Integer.BYTES));
      return Integer.toUnsignedLong(getInt(array, position))
          | high << ((left - Integer.BYTES) * Byte.SIZE);
    }
    long value = 0;
    for (int i = array.length - 1; i >= position; i--) {
      value = (value << Byte.SIZE) | (array[i] & 0xFF);
    }
    return value;
  }

  static void putShort(byte[] array, int position, short value) {
    SHORTS.set(array, position, value);
  }

  public static void putInt(byte[] array, int position, int value) {
    INTS.set(array, position, value);
  }

  public static void putLong(byte[] array, int position, long value) {
    LONGS.set(array, position, value);
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }
}
