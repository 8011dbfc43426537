package io.qwp.client.sender.internal;

import io.qwp.client.internal.values.Decimals;
import io.qwp.client.internal.values.Ipv4;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.UUID;
import java.util.regex.Pattern;

/** The Java forms in which each type's values may come. A conversion is exact, or it is refused. */
final class ValueForms {
  private static final int UUID_BYTES = 16;
  private static final long MAX_EXACT_DOUBLE = 1L << 53;
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private ValueForms() {}

  static <T> T as(Class<T> form, Object value, QwpType type) {
    if (!form.isInstance(value)) {
      throw unfit(value, type);
    }
    return form.cast(value);
  }

  static boolean isInteger(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  static long integer(Object value, QwpType type, long min, long max) {
    if (!isInteger(value)) {
      throw unfit(value, type);
    }
    long number = ((Number) value).longValue();
    if (number < min || number > max) {
      throw new IllegalArgumentException(
          "a %s is between %d and %d, but got %d".formatted(type, min, max, number));
    }
    return number;
  }

  static double real(Object value) {
    return value instanceof Double || value instanceof Float
        ? ((Number) value).doubleValue()
        : (double) integer(value, QwpType.DOUBLE, -MAX_EXACT_DOUBLE, MAX_EXACT_DOUBLE);
  }

  static char character(Object value) {
    return value instanceof CharSequence text && text.length() == 1
        ? text.charAt(0)
        : as(Character.class, value, QwpType.CHAR);
  }

  static Instant instant(Object value, QwpType type) {
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    }
    return value instanceof ZonedDateTime time ? time.toInstant() : as(Instant.class, value, type);
  }

  static UUID uuid(Object value) {
    if (value instanceof CharSequence text) {
      String trimmed = text.toString().strip();
      // The JDK would pad short groups, and so turn a cut value into another one.
      if (!UUID_TEXT.matcher(trimmed).matches()) {
        throw new IllegalArgumentException(
            "'%.80s' is not a UUID: expected hex digits grouped 8-4-4-4-12".formatted(trimmed));
      }
      return UUID.fromString(trimmed);
    }
    if (value instanceof byte[] bytes) {
      if (bytes.length != UUID_BYTES) {
        throw new IllegalArgumentException("a UUID has 16 bytes, but got " + bytes.length);
      }
      ByteBuffer bigEndian = ByteBuffer.wrap(bytes);
      return new UUID(bigEndian.getLong(), bigEndian.getLong());
    }
    return as(UUID.class, value, QwpType.UUID);
  }

  static Long256 long256(Object value) {
    if (value instanceof CharSequence hex) {
      return Long256.parse(hex);
    }
    return value instanceof BigInteger number
        ? Long256.of(number)
        : as(Long256.class, value, QwpType.LONG256);
  }

  static int ipv4(Object value) {
    return value instanceof CharSequence dotted
        ? Ipv4.parse(dotted)
        : (int) integer(value, QwpType.IPV4, Integer.MIN_VALUE, 0xFFFFFFFFL);
  }

  /** Bare bits need the column's width; it is 0 or less where the value has to tell it. */
  static GeoHash geoHash(Object value, int bits) {
    if (value instanceof CharSequence text) {
      return bits > 0 ? GeoHash.parse(text, bits) : GeoHash.parse(text);
    }
    GeoHash hash =
        bits > 0 && isInteger(value)
            ? new GeoHash(((Number) value).longValue(), bits)
            : as(GeoHash.class, value, QwpType.GEOHASH);
    if (bits > 0 && hash.precisionBits() != bits) {
      throw new IllegalArgumentException(
          "the column has %d bits, but the geohash has %d".formatted(bits, hash.precisionBits()));
    }
    return hash;
  }

  static BigDecimal decimal(Object value, QwpType type) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    }
    if (isInteger(value)) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    if (value instanceof CharSequence || value instanceof Double || value instanceof Float) {
      return Decimals.parse(value.toString());
    }
    throw unfit(value, type);
  }

  static DoubleArray doubleArray(Object value) {
    return value instanceof DoubleArray array ? array : DoubleArray.of(value);
  }

  static LongArray longArray(Object value) {
    return value instanceof LongArray array ? array : LongArray.of(value);
  }

  private static IllegalArgumentException unfit(Object value, QwpType type) {
    return new IllegalArgumentException(
        "a %s column cannot take a %s".formatted(type, value.getClass().getTypeName()));
  }
}
