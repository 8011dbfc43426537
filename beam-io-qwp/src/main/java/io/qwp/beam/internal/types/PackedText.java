package io.qwp.beam.internal.types;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.RowWriter;
import java.nio.charset.StandardCharsets;

/**
 * Encodes a string as a header and its UTF-8 bytes, where the header is twice the number of bytes.
 *
 * <p>A string with an unpaired surrogate has no UTF-8 form. It is encoded as UTF-16 with an odd
 * header, so that it reaches the writer unchanged and is reported as a bad row there.
 */
public final class PackedText {
  private PackedText() {}

  public static void write(String text, ByteWriter out) {
    int start = out.size();
    try {
      // Assume ASCII, which is common and has as many bytes as characters.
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
