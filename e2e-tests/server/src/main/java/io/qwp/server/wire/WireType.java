package io.qwp.server.wire;

import java.util.Arrays;

/** The column types of QWP. */
public enum WireType {
  BOOLEAN(0x01, 0),
  BYTE(0x02, 1),
  SHORT(0x03, 2),
  INT(0x04, 4),
  LONG(0x05, 8),
  FLOAT(0x06, 4),
  DOUBLE(0x07, 8),
  SYMBOL(0x09, 0),
  TIMESTAMP(0x0A, 8),
  DATE(0x0B, 8),
  UUID(0x0C, 16),
  LONG256(0x0D, 32),
  GEOHASH(0x0E, 0),
  VARCHAR(0x0F, 0),
  TIMESTAMP_NANOS(0x10, 8),
  DOUBLE_ARRAY(0x11, 0),
  LONG_ARRAY(0x12, 0),
  DECIMAL64(0x13, 8),
  DECIMAL128(0x14, 16),
  DECIMAL256(0x15, 32),
  CHAR(0x16, 2),
  BINARY(0x17, 0),
  IPV4(0x18, 4);

  private static final WireType[] ALL = values();

  private final int code;
  private final int width;

  WireType(int code, int width) {
    this.code = code;
    this.width = width;
  }

  /** Returns the type with a code, or rejects the message. */
  public static WireType of(int code) {
    return Arrays.stream(ALL)
        .filter(type -> type.code == code)
        .findFirst()
        .orElseThrow(() -> Status.PARSE_ERROR.because("unknown type code 0x%02x".formatted(code)));
  }

  public int code() {
    return code;
  }

  /** Returns the bytes of one value, or 0 if the type alone does not fix them. */
  public int width() {
    return width;
  }

  public boolean isTimestamp() {
    return this == TIMESTAMP || this == TIMESTAMP_NANOS;
  }

  /** Returns the number of digits that a decimal type holds. */
  public int decimalPrecision() {
    return switch (this) {
      case DECIMAL64 -> 18;
      case DECIMAL128 -> 38;
      case DECIMAL256 -> 76;
      default -> throw new IllegalStateException(this + " is not a decimal");
    };
  }
}
