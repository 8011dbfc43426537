package io.qwp.client.codec;

import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.Utf8;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The values of a query's placeholders. Index 0 is {@code $1}; set them in ascending order, with no
 * gap. A refused value throws {@link IllegalArgumentException} and leaves the earlier ones intact.
 */
public final class Binds {
  private static final int MAX_COUNT = 2048;

  private final ByteWriter out = new ByteWriter();
  private int count;

  /** Binds each value as {@link #setObject} does. */
  public static Binds of(@Nullable Object... values) {
    Binds binds = new Binds();
    for (Object value : values) {
      binds.setObject(binds.count, value);
    }
    return binds;
  }

  /**
   * Wraps {@code count} bind values that are already in wire format. They are not validated before
   * the server reads them.
   */
  public static Binds encoded(byte[] payload, int count) {
    if (count < 0 || count > MAX_COUNT) {
      throw new IllegalArgumentException("a query has 0 to 2048 binds, but got " + count);
    }
    Binds binds = new Binds();
    binds.out.writeBytes(payload);
    binds.count = count;
    return binds;
  }

  /** Returns how many placeholders are bound, which is also the next index to set. */
  public int count() {
    return count;
  }

  /** Returns a copy that later changes to this object do not affect. */
  public Binds copy() {
    return encoded(out.toByteArray(), count);
  }

  /** Binds a BOOLEAN to the placeholder at {@code index}. */
  public Binds setBoolean(int index, boolean value) {
    start(index, QwpType.BOOLEAN, false);
    out.writeByte(value ? 1 : 0);
    return this;
  }

  /** Binds a BYTE to the placeholder at {@code index}. */
  public Binds setByte(int index, byte value) {
    return fixed(index, QwpType.BYTE, value);
  }

  /** Binds a SHORT to the placeholder at {@code index}. */
  public Binds setShort(int index, short value) {
    return fixed(index, QwpType.SHORT, value);
  }

  /** Binds a CHAR to the placeholder at {@code index}. */
  public Binds setChar(int index, char value) {
    return fixed(index, QwpType.CHAR, value);
  }

  /** Binds an INT to the placeholder at {@code index}. QuestDB reads the minimum value as NULL. */
  public Binds setInt(int index, int value) {
    return fixed(index, QwpType.INT, value);
  }

  /** Binds a LONG to the placeholder at {@code index}. QuestDB reads the minimum value as NULL. */
  public Binds setLong(int index, long value) {
    return fixed(index, QwpType.LONG, value);
  }

  /** Binds a FLOAT to the placeholder at {@code index}. QuestDB reads NaN as NULL. */
  public Binds setFloat(int index, float value) {
    return fixed(index, QwpType.FLOAT, Float.floatToRawIntBits(value));
  }

  /** Binds a DOUBLE to the placeholder at {@code index}. QuestDB reads NaN as NULL. */
  public Binds setDouble(int index, double value) {
    return fixed(index, QwpType.DOUBLE, Double.doubleToRawLongBits(value));
  }

  /** Binds a DATE, given in milliseconds since 1970. */
  public Binds setDate(int index, long epochMillis) {
    return fixed(index, QwpType.DATE, epochMillis);
  }

  /** Binds a TIMESTAMP, given in microseconds since 1970. */
  public Binds setTimestampMicros(int index, long epochMicros) {
    return fixed(index, QwpType.TIMESTAMP, epochMicros);
  }

  /** Binds a TIMESTAMP_NS, given in nanoseconds since 1970. */
  public Binds setTimestampNanos(int index, long epochNanos) {
    return fixed(index, QwpType.TIMESTAMP_NANOS, epochNanos);
  }

  /** Binds a TIMESTAMP, or a TIMESTAMP_NS if the instant has digits below a microsecond. */
  public Binds setInstant(int index, Instant value) {
    QwpType type =
        value.get(ChronoField.NANO_OF_SECOND) % 1000 == 0
            ? QwpType.TIMESTAMP
            : QwpType.TIMESTAMP_NANOS;
    long sinceEpoch;
    try {
      sinceEpoch = Timestamps.convert(value, type);
    } catch (IllegalArgumentException e) {
      throw refusal(index, String.valueOf(e.getMessage()));
    }
    return fixed(index, type, sinceEpoch);
  }

  /** Binds text, which also serves for SYMBOL and IPv4 columns. */
  public Binds setVarchar(int index, @Nullable CharSequence value) {
    if (value == null) {
      return setNull(index, QwpType.VARCHAR);
    }
    int length = Utf8.length(value);
    start(index, QwpType.VARCHAR, false);
    out.writeInt(0);
    out.writeInt(length);
    out.writeUtf8(value);
    return this;
  }

  /** Binds a UUID. For NULL, use {@link #setNull(int, QwpType)}. */
  public Binds setUuid(int index, UUID value) {
    start(index, QwpType.UUID, false);
    out.writeLong(value.getLeastSignificantBits());
    out.writeLong(value.getMostSignificantBits());
    return this;
  }

  /** Binds a LONG256. For NULL, use {@link #setNull(int, QwpType)}. */
  public Binds setLong256(int index, Long256 value) {
    start(index, QwpType.LONG256, false);
    out.writeLong(value.word0());
    out.writeLong(value.word1());
    out.writeLong(value.word2());
    out.writeLong(value.word3());
    return this;
  }

  /** Binds a GEOHASH with the value's own number of bits. */
  public Binds setGeoHash(int index, GeoHash value) {
    start(index, QwpType.GEOHASH, false);
    out.writeVarint(value.precisionBits());
    out.writeLowBytes(value.bits(), (value.precisionBits() + 7) / 8);
    return this;
  }

  /** Binds the narrowest decimal type that holds the value. */
  public Binds setDecimal(int index, BigDecimal value) {
    long digits = digits(value);
    QwpType wide =
        digits <= QwpType.DECIMAL128.maxPrecision() ? QwpType.DECIMAL128 : QwpType.DECIMAL256;
    return setDecimal(
        index, digits <= QwpType.DECIMAL64.maxPrecision() ? QwpType.DECIMAL64 : wide, value);
  }

  /** Binds a decimal of the given type, and refuses a value with more digits than that holds. */
  public Binds setDecimal(int index, QwpType type, BigDecimal value) {
    if (digits(value) > type.maxPrecision()) {
      throw refusal(
          index, "%s holds %d digits, too few for %s".formatted(type, type.maxPrecision(), value));
    }
    BigDecimal plain = value.scale() < 0 ? value.setScale(0) : value;
    start(index, type, false);
    out.writeByte(plain.scale());
    for (int shift = 0; shift < type.width() * Byte.SIZE; shift += Long.SIZE) {
      out.writeLong(plain.unscaledValue().shiftRight(shift).longValue());
    }
    return this;
  }

  /** Binds a NULL of the given type. A decimal gets scale 0, and a geohash 60 bits. */
  public Binds setNull(int index, QwpType type) {
    return setNull(index, type, type == QwpType.GEOHASH ? GeoHash.MAX_BITS : 0);
  }

  /** Binds NULL with a decimal's scale or a geohash's bits. */
  public Binds setNull(int index, QwpType type, int scaleOrBits) {
    if (type == QwpType.BINARY || type == QwpType.IPV4 || type.isArray()) {
      throw refusal(index, "the server takes no binds of type " + type);
    }
    boolean geoHash = type == QwpType.GEOHASH;
    int min = geoHash ? 1 : 0;
    int max = geoHash ? GeoHash.MAX_BITS : type.maxPrecision();
    if (scaleOrBits < min || scaleOrBits > max) {
      throw refusal(
          index,
          "the scale or precision of %s is %d to %d, but got %d"
              .formatted(type, min, max, scaleOrBits));
    }
    start(index, type == QwpType.SYMBOL ? QwpType.VARCHAR : type, true);
    if (geoHash || type.isDecimal()) {
      out.writeByte(scaleOrBits);
    }
    return this;
  }

  /**
   * Binds a value as the type that matches its Java class. Null is sent as a VARCHAR NULL, which
   * the server converts to the placeholder's type.
   */
  public Binds setObject(int index, @Nullable Object value) {
    if (value == null || value instanceof CharSequence) {
      return setVarchar(index, (CharSequence) value);
    } else if (value instanceof Long number) {
      return setLong(index, number);
    } else if (value instanceof Integer number) {
      return setInt(index, number);
    } else if (value instanceof Short number) {
      return setShort(index, number);
    } else if (value instanceof Byte number) {
      return setByte(index, number);
    } else if (value instanceof Double number) {
      return setDouble(index, number);
    } else if (value instanceof Float number) {
      return setFloat(index, number);
    } else if (value instanceof BigDecimal number) {
      return setDecimal(index, number);
    } else if (value instanceof Boolean flag) {
      return setBoolean(index, flag);
    } else if (value instanceof Character character) {
      return setChar(index, character);
    } else if (value instanceof Instant time) {
      return setInstant(index, time);
    } else if (value instanceof OffsetDateTime time) {
      return setInstant(index, time.toInstant());
    } else if (value instanceof ZonedDateTime time) {
      return setInstant(index, time.toInstant());
    } else if (value instanceof UUID uuid) {
      return setUuid(index, uuid);
    } else if (value instanceof Long256 number) {
      return setLong256(index, number);
    } else if (value instanceof GeoHash hash) {
      return setGeoHash(index, hash);
    }
    throw refusal(
        index,
        value.getClass().getTypeName()
            + " has no bind type; pass a boxed primitive, String, BigDecimal, Instant, UUID,"
            + " Long256 or GeoHash");
  }

  @Internal
  public void writeTo(ByteWriter request) {
    request.writeVarint(count);
    request.writeBytes(out.array(), 0, out.size());
  }

  private Binds fixed(int index, QwpType type, long bits) {
    start(index, type, false);
    out.writeLowBytes(bits, type.width());
    return this;
  }

  private void start(int index, QwpType type, boolean isNull) {
    if (index != count) {
      throw new IllegalArgumentException(
          "binds are set in order from index 0 ($1): expected index %d, but got %d"
              .formatted(count, index));
    }
    if (count == MAX_COUNT) {
      throw refusal(index, "a query has at most " + MAX_COUNT + " binds");
    }
    count++;
    out.writeByte(type.code());
    out.writeByte(isNull ? 1 : 0);
    if (isNull) {
      out.writeByte(1); // The bitmap of a one-row column.
    }
  }

  /** The precision of the narrowest SQL decimal that holds the value at its own scale. */
  private static long digits(BigDecimal value) {
    return value.scale() < 0
        ? (long) value.precision() - value.scale()
        : Math.max(value.precision(), value.scale());
  }

  private static IllegalArgumentException refusal(int index, String reason) {
    return new IllegalArgumentException("cannot bind $" + (index + 1) + ": " + reason);
  }
}
