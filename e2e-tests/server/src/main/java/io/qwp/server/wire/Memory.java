package io.qwp.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.questdb.std.Unsafe;
import io.questdb.std.str.Utf8s;

/**
 * Unchecked access to native memory, which is how the engine exchanges columns. Addresses must come
 * from {@link WireReader#take}, {@link #reserve} or the engine. Like the engine, this assumes a
 * little-endian machine.
 */
public final class Memory {
  private Memory() {}

  public static byte getByte(long address) {
    return Unsafe.getUnsafe().getByte(address);
  }

  public static short getShort(long address) {
    return Unsafe.getUnsafe().getShort(address);
  }

  public static int getInt(long address) {
    return Unsafe.getUnsafe().getInt(address);
  }

  public static long getLong(long address) {
    return Unsafe.getUnsafe().getLong(address);
  }

  public static float getFloat(long address) {
    return Unsafe.getUnsafe().getFloat(address);
  }

  public static double getDouble(long address) {
    return Unsafe.getUnsafe().getDouble(address);
  }

  public static void putByte(long address, byte value) {
    Unsafe.getUnsafe().putByte(address, value);
  }

  public static void putInt(long address, int value) {
    Unsafe.getUnsafe().putInt(address, value);
  }

  public static void putLong(long address, long value) {
    Unsafe.getUnsafe().putLong(address, value);
  }

  /** Reads a little-endian unsigned number of up to eight bytes. */
  public static long getUnsigned(long address, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (getByte(address + i) & 0xFFL) << (8 * i);
    }
    return value;
  }

  /** Reads a bit of a sequence that fills each byte from its lowest bit. */
  public static boolean getBit(long address, int index) {
    return (getByte(address + (index >>> 3)) >> (index & 7) & 1) != 0;
  }

  public static byte[] getBytes(long address, int length) {
    byte[] bytes = new byte[length];
    Unsafe.getUnsafe().copyMemory(null, address, bytes, Unsafe.BYTE_OFFSET, length);
    return bytes;
  }

  public static String getString(long address, int length) {
    return new String(getBytes(address, length), UTF_8);
  }

  public static boolean isUtf8(long address, int length) {
    long end = address + length;
    for (long at = address; at < end; ) {
      byte first = getByte(at);
      int size = first >= 0 ? 1 : Utf8s.validateUtf8MultiByte(at, end, first);
      if (size < 0) {
        return false;
      }
      at += size;
    }
    return true;
  }

  /** Makes room in a direct buffer and returns the address of its next byte. */
  public static long reserve(ByteBuf buffer, int bytes) {
    buffer.ensureWritable(bytes);
    return buffer.memoryAddress() + buffer.writerIndex();
  }

  /** Marks a buffer as written up to an address within what was reserved. */
  public static void advanceTo(ByteBuf buffer, long address) {
    buffer.writerIndex((int) (address - buffer.memoryAddress()));
  }

  /** Appends native bytes to a direct buffer. */
  public static void append(ByteBuf buffer, long source, int length) {
    long target = reserve(buffer, length);
    Unsafe.getUnsafe().copyMemory(source, target, length);
    advanceTo(buffer, target + length);
  }
}
