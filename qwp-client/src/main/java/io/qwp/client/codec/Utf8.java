package io.qwp.client.codec;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** UTF-8 without allocation. Malformed text is refused, where the JDK would write a {@code ?}. */
public final class Utf8 {
  private Utf8() {}

  /**
   * The encoded length of the text.
   *
   * @throws IllegalArgumentException if the text holds half a surrogate pair
   */
  public static int length(CharSequence text) {
    long length = 0;
    for (int i = 0; i < text.length(); ) {
      int codePoint = Character.codePointAt(text, i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new IllegalArgumentException(
            "the text has half a surrogate pair at index " + i + ", which UTF-8 cannot hold");
      }
      length += length(codePoint);
      i += Character.charCount(codePoint);
    }
    return Math.toIntExact(length);
  }

  private static int length(int codePoint) {
    if (codePoint < 0x800) {
      return codePoint < 0x80 ? 1 : 2;
    }
    return codePoint < 0x10000 ? 3 : 4;
  }

  /** Whether the bytes are well-formed UTF-8. Allocates only if they are not all ASCII. */
  public static boolean isValid(byte[] bytes, int offset, int length) {
    int highBits = 0;
    for (int i = offset; i < offset + length; i++) {
      highBits |= bytes[i];
    }
    if (highBits >= 0) {
      return true;
    }
    try {
      StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length));
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }

  /** Encodes text that {@link #length(CharSequence)} has accepted. */
  static void encode(CharSequence text, byte[] target, int offset) {
    int at = offset;
    for (int i = 0; i < text.length(); ) {
      int codePoint = Character.codePointAt(text, i);
      int trailing = length(codePoint) - 1;
      int leadMarker = trailing == 0 ? 0 : 0xFF80 >> trailing;
      target[at++] = (byte) (leadMarker | (codePoint >> (6 * trailing)));
      for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
        target[at++] = (byte) (0x80 | (codePoint >> shift & 0x3F));
      }
      i += Character.charCount(codePoint);
    }
  }
}
