package io.qwp.client.table.schema;

import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.ArrayShape;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type of a QuestDB column. Its {@link #toString()} is its SQL. */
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

  public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN);
  public static final ColumnType BYTE = plain(Kind.BYTE);
  public static final ColumnType SHORT = plain(Kind.SHORT);
  public static final ColumnType CHAR = plain(Kind.CHAR);
  public static final ColumnType INT = plain(Kind.INT);
  public static final ColumnType LONG = plain(Kind.LONG);
  public static final ColumnType FLOAT = plain(Kind.FLOAT);
  public static final ColumnType DOUBLE = plain(Kind.DOUBLE);
  public static final ColumnType DATE = plain(Kind.DATE);
  public static final ColumnType TIMESTAMP = plain(Kind.TIMESTAMP);
  public static final ColumnType TIMESTAMP_NS = plain(Kind.TIMESTAMP_NS);
  public static final ColumnType STRING = plain(Kind.STRING);
  public static final ColumnType VARCHAR = plain(Kind.VARCHAR);
  public static final ColumnType SYMBOL = plain(Kind.SYMBOL);
  public static final ColumnType BINARY = plain(Kind.BINARY);
  public static final ColumnType UUID = plain(Kind.UUID);
  public static final ColumnType LONG256 = plain(Kind.LONG256);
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

  public static ColumnType decimal(int precision, int scale) {
    checkRange("a decimal's precision", precision, 1, QwpType.DECIMAL256.maxPrecision());
    checkRange("a decimal's scale", scale, 0, precision);
    return new ColumnType(
        Kind.DECIMAL, "DECIMAL(" + precision + "," + scale + ")", precision, scale);
  }

  public static ColumnType geoHash(int bits) {
    checkRange("a geohash's width in bits", bits, 1, GeoHash.MAX_BITS);
    String width =
        bits % GeoHash.BITS_PER_CHAR == 0 ? bits / GeoHash.BITS_PER_CHAR + "c" : bits + "b";
    return new ColumnType(Kind.GEOHASH, "GEOHASH(" + width + ")", bits, 0);
  }

  public static ColumnType doubleArray(int dimensions) {
    checkRange("an array's number of dimensions", dimensions, 1, ArrayShape.MAX_DIMENSIONS);
    return new ColumnType(Kind.DOUBLE_ARRAY, "DOUBLE" + "[]".repeat(dimensions), dimensions, 0);
  }

  private static void checkRange(String what, int value, int min, int max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(what + " is " + min + " to " + max + ", but got " + value);
    }
  }

  /** Reads a type's SQL in any letter case. A name that is not known gives {@link Kind#OTHER}. */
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

  public Kind kind() {
    return kind;
  }

  /** A decimal's number of digits; 0 for other types. */
  public int precision() {
    return kind == Kind.DECIMAL ? size : 0;
  }

  /** A decimal's number of digits after the point; 0 for other types. */
  public int scale() {
    return scale;
  }

  /** A geohash's width; 0 for other types. */
  public int geoHashBits() {
    return kind == Kind.GEOHASH ? size : 0;
  }

  /** An array's number of dimensions; 0 for other types. */
  public int dimensions() {
    return kind == Kind.DOUBLE_ARRAY ? size : 0;
  }

  public boolean isText() {
    return kind == Kind.STRING || kind == Kind.VARCHAR || kind == Kind.SYMBOL;
  }

  public boolean isTimestamp() {
    return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NS;
  }

  /** Whether the column has a NULL, as a CHAR has in its zero. The others store false or zero. */
  public boolean isNullable() {
    return kind != Kind.BOOLEAN && kind != Kind.BYTE && kind != Kind.SHORT;
  }

  /** The wire type that carries this column's values. {@link Kind#OTHER} has none, and throws. */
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
