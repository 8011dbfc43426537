package io.qwp.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;

/** Writes the variable-length primitives. */
public final class WireWriter {
  public static final int MAX_VARINT_BYTES = 10;

  private WireWriter() {}

  /** Writes a varint into reserved memory, and returns the address after it. */
  public static long varint(long address, long value) {
    long at = address;
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      Memory.putByte(at++, (byte) (rest | 0x80));
      rest >>>= 7;
    }
    Memory.putByte(at, (byte) rest);
    return at + 1;
  }

  public static void varint(ByteBuf out, long value) {
    Memory.advanceTo(out, varint(Memory.reserve(out, MAX_VARINT_BYTES), value));
  }

  /** Writes UTF-8 with a varint length prefix. */
  public static void string(ByteBuf out, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    varint(out, bytes.length);
    out.writeBytes(bytes);
  }

  /** Writes UTF-8 with a u16 length prefix. */
  public static void string16(ByteBuf out, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeShortLE(bytes.length).writeBytes(bytes);
  }
}
