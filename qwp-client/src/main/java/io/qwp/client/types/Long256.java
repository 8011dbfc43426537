package io.qwp.client.types;

import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An unsigned 256-bit integer as four words, {@code word0} the least significant. */
public record Long256(long word0, long word1, long word2, long word3) implements Serializable {
  private static final Pattern HEX = Pattern.compile("(?:0[xX])?([0-9a-fA-F]{1,64})");

  /** Throws {@link IllegalArgumentException} unless the value is in 0..2^256-1. */
  public static Long256 of(BigInteger value) {
    if (value.signum() < 0 || value.bitLength() > 256) {
      throw new IllegalArgumentException("a LONG256 is between 0 and 2^256 - 1, but got " + value);
    }
    return new Long256(
        value.longValue(),
        value.shiftRight(64).longValue(),
        value.shiftRight(128).longValue(),
        value.shiftRight(192).longValue());
  }

  /** Reads up to 64 hex digits, with or without {@code 0x}. */
  public static Long256 parse(CharSequence text) {
    Matcher hex = HEX.matcher(text.toString().strip());
    if (!hex.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a LONG256: expected up to 64 hex digits, such as 0x1f");
    }
    return of(new BigInteger(hex.group(1), 16));
  }

  /** Returns the value as a number that is never negative. */
  public BigInteger toBigInteger() {
    ByteBuffer bytes = ByteBuffer.allocate(32);
    bytes.putLong(word3).putLong(word2).putLong(word1).putLong(word0);
    return new BigInteger(1, bytes.array());
  }

  /** The value as QuestDB prints it: {@code 0x} and whole bytes, with no leading zero byte. */
  @Override
  public String toString() {
    String digits = toBigInteger().toString(16);
    return (digits.length() % 2 == 0 ? "0x" : "0x0") + digits;
  }
}
