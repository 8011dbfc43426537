package io.qwp.client.table.schema;

import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.ArrayShape;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type of a QuestDB column. {@link #toString()} returns the type as SQL spells it. */
public final class ColumnType implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A type without its parameters. */
  public enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    CHAR,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NS,
    STRING,
    VARCHAR,
    SYMBOL,
    BINARY,
    UUID,
    LONG256,
    IPV4,
    GEOHASH,
    DECIMAL,
    DOUBLE_ARRAY,
    /** A type that QWP does not carry, such as INTERVAL, or one newer than this client. */
    OTHER
  }

  /** True or false. It has no NULL. */
  public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN);

  /** An 8-bit integer. It has no NULL. */
  public static final ColumnType BYTE = plain(Kind.BYTE);

  /** A 16-bit integer. It has no NULL. */
  public static final ColumnType SHORT = plain(Kind.SHORT);

  /** One UTF-16 unit. */
  public static final ColumnType CHAR = plain(Kind.CHAR);

  /** A 32-bit integer. Its minimum value means NULL. */
  public static final ColumnType INT = plain(Kind.INT);

  /** A 64-bit integer. Its minimum value means NULL. */
  public static final ColumnType LONG = plain(Kind.LONG);

  /** A 32-bit floating-point number. NaN means NULL. */
  public static final ColumnType FLOAT = plain(Kind.FLOAT);

  /** A 64-bit floating-point number. NaN means NULL. */
  public static final ColumnType DOUBLE = plain(Kind.DOUBLE);

  /** An instant in milliseconds since 1970. */
  public static final ColumnType DATE = plain(Kind.DATE);

  /** An instant in microseconds since 1970. */
  public static final ColumnType TIMESTAMP = plain(Kind.TIMESTAMP);

  /** An instant in nanoseconds since 1970. */
  public static final ColumnType TIMESTAMP_NS = plain(Kind.TIMESTAMP_NS);

  /** Text in UTF-16, which is QuestDB's older text type. */
  public static final ColumnType STRING = plain(Kind.STRING);

  /** Text in UTF-8. */
  public static final ColumnType VARCHAR = plain(Kind.VARCHAR);

  /** Text with few distinct values, which QuestDB stores in a dictionary. */
  public static final ColumnType SYMBOL = plain(Kind.SYMBOL);

  /** A sequence of bytes. */
  public static final ColumnType BINARY = plain(Kind.BINARY);

  /** A 128-bit UUID. */
  public static final ColumnType UUID = plain(Kind.UUID);

  /** An unsigned 256-bit integer. */
  public static final ColumnType LONG256 = plain(Kind.LONG256);

  /** An IPv4 address. 0.0.0.0 means NULL. */
  public static final ColumnType IPV4 = plain(Kind.IPV4);

  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d{1,3}),(\\d{1,3})\\)");
  private static final Pattern GEOHASH = Pattern.compile("GEOHASH\\((\\d{1,2})([BC])\\)");
  private static final Pattern ARRAY = Pattern.compile("DOUBLE((?:\\[])++)");

  private final Kind kind;
  private final String sql;

  /** Digits of a decimal, bits of a geohash or dimensions of an array. */
  private final int size;

  private final int scale;

  private ColumnType(Kind kind, String sql, int size, int scale) {
    this.kind = kind;
    this.sql = sql;
    this.size = size;
    this.scale = scale;
  }

  private static ColumnType plain(Kind kind) {
    return new ColumnType(kind, kind.name(), 0, 0);
  }

  /**
   * Returns {@code DECIMAL(precision, scale)}, with 1 to 76 digits of which {@code scale} follow
   * the point.
   */
  public static ColumnType decimal(int precision, int scale) {
    checkRange("a decimal's precision", precision, 1, QwpType.DECIMAL256.maxPrecision());
    checkRange("a decimal's scale", scale, 0, precision);
    return new ColumnType(
        Kind.DECIMAL, "DECIMAL(" + precision + "," + scale + ")", precision, scale);
  }

  /** Returns a GEOHASH of 1 to 60 bits. One base-32 character is five bits. */
  public static ColumnType geoHash(int bits) {
    checkRange("a geohash's width in bits", bits, 1, GeoHash.MAX_BITS);
    String width =
        bits % GeoHash.BITS_PER_CHAR == 0 ? bits / GeoHash.BITS_PER_CHAR + "c" : bits + "b";
    return new ColumnType(Kind.GEOHASH, "GEOHASH(" + width + ")", bits, 0);
  }

  /** Returns an array of DOUBLE with 1 to 32 dimensions. */
  public static ColumnType doubleArray(int dimensions) {
    checkRange("an array's number of dimensions", dimensions, 1, ArrayShape.MAX_DIMENSIONS);
    return new ColumnType(Kind.DOUBLE_ARRAY, "DOUBLE" + "[]".repeat(dimensions), dimensions, 0);
  }

  private static void checkRange(String what, int value, int min, int max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(what + " is " + min + " to " + max + ", but got " + value);
    }
  }

  /**
   * Parses a type as SQL spells it, ignoring case. An unknown name gives a type of {@link
   * Kind#OTHER}.
   */
  public static ColumnType parse(String text) {
    String name = text.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      return decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    Matcher geoHash = GEOHASH.matcher(name);
    if (geoHash.matches()) {
      int unit = geoHash.group(2).equals("C") ? GeoHash.BITS_PER_CHAR : 1;
      return geoHash(Integer.parseInt(geoHash.group(1)) * unit);
    }
    Matcher array = ARRAY.matcher(name);
    if (array.matches()) {
      return doubleArray(array.group(1).length() / 2);
    }
    for (Kind kind : Kind.values()) {
      boolean hasParameters =
          kind == Kind.DECIMAL || kind == Kind.GEOHASH || kind == Kind.DOUBLE_ARRAY;
      if (!hasParameters && kind.name().equals(name)) {
        return plain(kind);
      }
    }
    return new ColumnType(Kind.OTHER, name, 0, 0);
  }

  /** Returns the type without its parameters, for use in a switch. */
  public Kind kind() {
    return kind;
  }

  /** Returns a decimal's total number of digits, and 0 for other types. */
  public int precision() {
    return kind == Kind.DECIMAL ? size : 0;
  }

  /** Returns a decimal's number of digits after the point, and 0 for other types. */
  public int scale() {
    return scale;
  }

  /** Returns a geohash's number of bits, and 0 for other types. */
  public int geoHashBits() {
    return kind == Kind.GEOHASH ? size : 0;
  }

  /** Returns an array's number of dimensions, and 0 for other types. */
  public int dimensions() {
    return kind == Kind.DOUBLE_ARRAY ? size : 0;
  }

  /** Returns whether this is STRING, VARCHAR or SYMBOL. */
  public boolean isText() {
    return kind == Kind.STRING || kind == Kind.VARCHAR || kind == Kind.SYMBOL;
  }

  /**
   * Returns whether this is TIMESTAMP or TIMESTAMP_NS, the types that a designated timestamp can
   * have.
   */
  public boolean isTimestamp() {
    return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NS;
  }

  /**
   * Returns whether the column can hold NULL. BOOLEAN, BYTE and SHORT cannot, and store false or
   * zero instead. CHAR can: its zero means NULL.
   */
  public boolean isNullable() {
    return kind != Kind.BOOLEAN && kind != Kind.BYTE && kind != Kind.SHORT;
  }

  /**
   * Returns the wire type that carries this column's values. Throws for {@link Kind#OTHER}, which
   * has none.
   */
  public QwpType wireType() {
    return switch (kind) {
      case BOOLEAN -> QwpType.BOOLEAN;
      case BYTE -> QwpType.BYTE;
      case SHORT -> QwpType.SHORT;
      case CHAR -> QwpType.CHAR;
      case INT -> QwpType.INT;
      case LONG -> QwpType.LONG;
      case FLOAT -> QwpType.FLOAT;
      case DOUBLE -> QwpType.DOUBLE;
      case DATE -> QwpType.DATE;
      case TIMESTAMP -> QwpType.TIMESTAMP;
      case TIMESTAMP_NS -> QwpType.TIMESTAMP_NANOS;
      case STRING, VARCHAR -> QwpType.VARCHAR;
      case SYMBOL -> QwpType.SYMBOL;
      case BINARY -> QwpType.BINARY;
      case UUID -> QwpType.UUID;
      case LONG256 -> QwpType.LONG256;
      case IPV4 -> QwpType.IPV4;
      case GEOHASH -> QwpType.GEOHASH;
      case DECIMAL -> decimalWireType();
      case DOUBLE_ARRAY -> QwpType.DOUBLE_ARRAY;
      case OTHER -> throw new IllegalStateException("QWP does not carry the type " + sql);
    };
  }

  private QwpType decimalWireType() {
    if (size <= QwpType.DECIMAL64.maxPrecision()) {
      return QwpType.DECIMAL64;
    }
    return size <= QwpType.DECIMAL128.maxPrecision() ? QwpType.DECIMAL128 : QwpType.DECIMAL256;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnType that && sql.equals(that.sql);
  }

  @Override
  public int hashCode() {
    return sql.hashCode();
  }

  @Override
  public String toString() {
    return sql;
  }
}
