package io.qwp.client.types;

import java.io.Serializable;
import java.util.Locale;

/** A geohash of {@code precisionBits} bits, right-aligned in {@code bits}. */
public record GeoHash(long bits, int precisionBits) implements Serializable {
  /** The width of the longest geohash that QuestDB stores. */
  public static final int MAX_BITS = 60;

  /** The number of bits that one base-32 character stands for. */
  public static final int BITS_PER_CHAR = 5;

  private static final String BASE32 = "0123456789bcdefghjkmnpqrstuvwxyz";

  /**
   * Throws {@link IllegalArgumentException} unless the precision is 1 to 60 and the bits fit in it.
   */
  public GeoHash {
    if (precisionBits < 1 || precisionBits > MAX_BITS) {
      throw new IllegalArgumentException("a geohash has 1 to 60 bits, but got " + precisionBits);
    }
    if (bits >>> precisionBits != 0) {
      throw new IllegalArgumentException(
          bits + " does not fit a geohash of " + precisionBits + " bits");
    }
  }

  /** Reads base-32 text in either letter case, five bits to a character. */
  public static GeoHash parse(CharSequence text) {
    String digits = clean(text);
    return fromDigits(digits, BITS_PER_CHAR);
  }

  /**
   * Reads a geohash of a known width, either as base-32 text or as one binary digit per bit, which
   * is how {@link #toString()} prints widths that are not a multiple of five.
   */
  public static GeoHash parse(CharSequence text, int precisionBits) {
    String digits = clean(text);
    if (digits.length() * (long) BITS_PER_CHAR == precisionBits) {
      return fromDigits(digits, BITS_PER_CHAR);
    }
    if (digits.length() == precisionBits) {
      return fromDigits(digits, 1);
    }
    String expected =
        precisionBits % BITS_PER_CHAR == 0
            ? precisionBits / BITS_PER_CHAR + " base-32 characters"
            : precisionBits + " binary digits";
    throw new IllegalArgumentException(
        "'" + text + "' is not a geohash of " + precisionBits + " bits: expected " + expected);
  }

  private static String clean(CharSequence text) {
    return text.toString().strip().toLowerCase(Locale.ROOT);
  }

  private static GeoHash fromDigits(String digits, int bitsPerDigit) {
    long bits = 0;
    for (int i = 0; i < digits.length(); i++) {
      int digit = BASE32.indexOf(digits.charAt(i));
      if (digit < 0 || digit >= 1 << bitsPerDigit) {
        throw new IllegalArgumentException(
            "'%s' is not a geohash: its digits must be among %s"
                .formatted(digits, BASE32.substring(0, 1 << bitsPerDigit)));
      }
      bits = bits << bitsPerDigit | digit;
    }
    return new GeoHash(bits, digits.length() * bitsPerDigit);
  }

  /** The value as QuestDB prints it: base-32 if the width allows, else binary digits. */
  @Override
  public String toString() {
    int bitsPerDigit = precisionBits % BITS_PER_CHAR == 0 ? BITS_PER_CHAR : 1;
    StringBuilder text = new StringBuilder();
    for (int shift = precisionBits - bitsPerDigit; shift >= 0; shift -= bitsPerDigit) {
      text.append(BASE32.charAt((int) (bits >>> shift) & ((1 << bitsPerDigit) - 1)));
    }
    return text.toString();
  }
}
