package io.qwp.server.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Builds little-endian test input. */
public final class Bytes {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  public Bytes u8(int... values) {
    for (int value : values) {
      out.write(value);
    }
    return this;
  }

  public Bytes fixed(int width, long... values) {
    for (long value : values) {
      for (int i = 0; i < width; i++) {
        out.write((int) (value >> Math.min(8 * i, 63)));
      }
    }
    return this;
  }

  public Bytes varint(long value) {
    return (value >>> 7) == 0 ? u8((int) value) : u8((int) value | 0x80).varint(value >>> 7);
  }

  public Bytes string(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return varint(bytes.length).raw(bytes);
  }

  public Bytes raw(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  public byte[] toArray() {
    return out.toByteArray();
  }
}
