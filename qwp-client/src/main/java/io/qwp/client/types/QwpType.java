package io.qwp.client.types;

import org.jspecify.annotations.Nullable;

/** A column's type on the wire. */
public enum QwpType {
  BOOLEAN(0x01, 0),
  BYTE(0x02, 1),
  SHORT(0x03, 2),
  INT(0x04, 4),
  LONG(0x05, 8),
  FLOAT(0x06, 4),
  DOUBLE(0x07, 8),
  SYMBOL(0x09, 0),
  /** Microseconds since 1970. */
  TIMESTAMP(0x0A, 8),
  /** Milliseconds since 1970. */
  DATE(0x0B, 8),
  UUID(0x0C, 16),
  LONG256(0x0D, 32),
  GEOHASH(0x0E, 0),
  VARCHAR(0x0F, 0),
  /** Nanoseconds since 1970. */
  TIMESTAMP_NANOS(0x10, 8),
  DOUBLE_ARRAY(0x11, 0),
  LONG_ARRAY(0x12, 0),
  DECIMAL64(0x13, 8),
  DECIMAL128(0x14, 16),
  DECIMAL256(0x15, 32),
  CHAR(0x16, 2),
  BINARY(0x17, 0),
  IPV4(0x18, 4);

  private static final QwpType[] ALL = values();

  private final int code;
  private final int width;

  QwpType(int code, int width) {
    this.code = code;
    this.width = width;
  }

  /** Returns the type with this wire code, or null. */
  public static @Nullable QwpType fromCode(int code) {
    for (QwpType type : ALL) {
      if (type.code == code) {
        return type;
      }
    }
    return null;
  }

  /** Returns the byte that stands for this type on the wire. */
  public int code() {
    return code;
  }

  /**
   * Returns the size in bytes of one uncompressed value, or 0 if that is not fixed by the type
   * alone.
   */
  public int width() {
    return width;
  }

  /** Returns whether this is TIMESTAMP or TIMESTAMP_NANOS. DATE is not a timestamp. */
  public boolean isTimestamp() {
    return this == TIMESTAMP || this == TIMESTAMP_NANOS;
  }

  /** Returns whether this is DECIMAL64, DECIMAL128 or DECIMAL256. */
  public boolean isDecimal() {
    return maxPrecision() > 0;
  }

  /** Returns whether this is DOUBLE_ARRAY or LONG_ARRAY. */
  public boolean isArray() {
    return this == DOUBLE_ARRAY || this == LONG_ARRAY;
  }

  /**
   * Returns the maximum number of digits of a decimal type, which is also its largest scale.
   * Returns 0 for other types.
   */
  public int maxPrecision() {
    return switch (this) {
      case DECIMAL64 -> 18;
      case DECIMAL128 -> 38;
      case DECIMAL256 -> 76;
      default -> 0;
    };
  }
}
