package io.qwp.beam.internal.types;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.RowWriter;
import java.nio.charset.StandardCharsets;

/**
 * Packs a string: twice its length, then its UTF-8. One with half a surrogate pair has an odd
 * header and travels as UTF-16, so that it meets the writer's value check.
 */
public final class PackedText {
  private PackedText() {}

  public static void write(String text, ByteWriter out) {
    int start = out.size();
    try {
      // Most text is ASCII, and then needs no pass to measure it.
      out.writeVarint(2L * text.length());
      int bytes = out.writeUtf8(text);
      if (bytes != text.length()) {
        out.truncate(start);
        out.writeVarint(2L * bytes);
        out.writeUtf8(text);
      }
    } catch (IllegalArgumentException e) {
      out.truncate(start);
      out.writeVarint(2L * text.length() + 1);
      text.chars().forEach(out::writeShort);
    }
  }

  public static String read(ByteReader in) {
    long header = in.readVarint();
    int length = (int) (header >>> 1);
    return isUtf8(header)
        ? new String(in.array(), in.skip(length), length, StandardCharsets.UTF_8)
        : readUtf16(in, length);
  }

  public static void copy(ByteReader in, RowWriter out, int field) {
    long header = in.readVarint();
    int length = (int) (header >>> 1);
    if (isUtf8(header)) {
      out.putUtf8(field, in.array(), in.skip(length), length);
    } else {
      out.putString(field, readUtf16(in, length));
    }
  }

  private static boolean isUtf8(long header) {
    return (header & 1) == 0;
  }

  private static String readUtf16(ByteReader in, int length) {
    char[] units = new char[length];
    for (int i = 0; i < length; i++) {
      units[i] = (char) in.readU16();
    }
    return new String(units);
  }
}
