package io.qwp.client.internal.values;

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
import java.util.HexFormat;
import java.util.UUID;

/**
 * Converts Java values to the column types, for the sender and the connectors alike. A conversion
 * is exact, or it throws {@link IllegalArgumentException}.
 */
public final class ValueForms {
  private static final int UUID_BYTES = 16;

  private ValueForms() {}

  public static <T> T as(Class<T> form, Object value, QwpType type) {
    if (!form.isInstance(value)) {
      throw unfit(value, type);
    }
    return form.cast(value);
  }

  private static boolean isInteger(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  public static long integer(Object value, QwpType type, long min, long max) {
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

  public static double toDouble(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    }
    if (value instanceof BigDecimal decimal) {
      return exact(fitsDouble(decimal), decimal, QwpType.DOUBLE).doubleValue();
    }
    long whole = integer(value, QwpType.DOUBLE, Long.MIN_VALUE, Long.MAX_VALUE);
    return exact(fitsDouble(whole), whole, QwpType.DOUBLE).doubleValue();
  }

  public static float toFloat(Object value) {
    if (value instanceof Float single) {
      return single;
    }
    if (value instanceof Double real) {
      return exact(real.isNaN() || fitsFloat(real), real, QwpType.FLOAT).floatValue();
    }
    if (value instanceof BigDecimal decimal) {
      return exact(fitsFloat(decimal), decimal, QwpType.FLOAT).floatValue();
    }
    long whole = integer(value, QwpType.FLOAT, Long.MIN_VALUE, Long.MAX_VALUE);
    return exact(fitsFloat(whole), whole, QwpType.FLOAT).floatValue();
  }

  /**
   * Whether a double holds the value exactly. The cast back saturates, so the maximum needs a check
   * of its own.
   */
  public static boolean fitsDouble(long value) {
    return (long) (double) value == value && value != Long.MAX_VALUE;
  }

  /** Whether the nearest double prints as the same number, as it does for 0.1. */
  public static boolean fitsDouble(BigDecimal value) {
    double nearest = value.doubleValue();
    return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(value) == 0;
  }

  public static boolean fitsFloat(long value) {
    return (long) (float) value == value && value != Long.MAX_VALUE;
  }

  public static boolean fitsFloat(double value) {
    return (float) value == value;
  }

  public static boolean fitsFloat(BigDecimal value) {
    float nearest = value.floatValue();
    return Float.isFinite(nearest) && new BigDecimal(Float.toString(nearest)).compareTo(value) == 0;
  }

  public static char character(Object value) {
    if (value instanceof CharSequence text) {
      if (text.length() != 1) {
        throw new IllegalArgumentException("a CHAR is exactly one UTF-16 unit");
      }
      return text.charAt(0);
    }
    return as(Character.class, value, QwpType.CHAR);
  }

  public static Instant instant(Object value, QwpType type) {
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    }
    return value instanceof ZonedDateTime time ? time.toInstant() : as(Instant.class, value, type);
  }

  public static UUID uuid(Object value) {
    if (value instanceof CharSequence text) {
      // UUID.fromString would pad short groups, as in "1-1-1-1-1", and refuse text without hyphens.
      String digits = text.toString().strip().replace("-", "");
      if (digits.length() != 2 * UUID_BYTES || !isHex(digits)) {
        throw new IllegalArgumentException(
            "'%.80s' is not a UUID: expected 32 hex digits, with or without hyphens"
                .formatted(text));
      }
      return new UUID(
          HexFormat.fromHexDigitsToLong(digits, 0, 16),
          HexFormat.fromHexDigitsToLong(digits, 16, 32));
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

  public static Long256 long256(Object value) {
    if (value instanceof CharSequence hex) {
      return Long256.parse(hex);
    }
    return value instanceof BigInteger number
        ? Long256.of(number)
        : as(Long256.class, value, QwpType.LONG256);
  }

  public static int ipv4(Object value) {
    return value instanceof CharSequence dotted
        ? Ipv4.parse(dotted)
        : (int) integer(value, QwpType.IPV4, Integer.MIN_VALUE, 0xFFFFFFFFL);
  }

  /**
   * Converts to a geohash of {@code bits} bits, or of the value's own width if that is 0 or less.
   */
  public static GeoHash geoHash(Object value, int bits) {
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

  public static BigDecimal decimal(Object value, QwpType type) {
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

  public static DoubleArray doubleArray(Object value) {
    return value instanceof DoubleArray array ? array : DoubleArray.of(value);
  }

  public static LongArray longArray(Object value) {
    return value instanceof LongArray array ? array : LongArray.of(value);
  }

  private static boolean isHex(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!HexFormat.isHexDigit(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static Number exact(boolean fits, Number value, QwpType type) {
    if (!fits) {
      throw new IllegalArgumentException(
          "%s would be rounded in a %s column".formatted(value, type));
    }
    return value;
  }

  private static IllegalArgumentException unfit(Object value, QwpType type) {
    return new IllegalArgumentException(
        "a %s column cannot take a %s".formatted(type, value.getClass().getTypeName()));
  }
}
