package io.qwp.client;

import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sets the columns of the row that {@link QwpSender#table} started.
 *
 * <p>Column names ignore letter case, and the first value given to a column wins. A column that
 * gets null, or nothing, is NULL. A refused name or value throws {@link
 * io.qwp.client.error.RowException} and discards this row alone; start the next with {@code table}.
 */
public interface RowBuilder {
  /**
   * Sets a column of any type from an object: the forms that the typed setters take, boxed numbers,
   * and whatever a query result gives for that type.
   */
  QwpSender column(CharSequence name, QwpType type, @Nullable Object value);

  /** Sets a SYMBOL: text that repeats, which is sent once and then by number. */
  QwpSender symbol(CharSequence name, @Nullable CharSequence value);

  /** Sets a VARCHAR. */
  QwpSender stringColumn(CharSequence name, @Nullable CharSequence value);

  /** Sets a BOOLEAN column. That type has no NULL, so a row that leaves it unset stores false. */
  QwpSender booleanColumn(CharSequence name, boolean value);

  /** Sets a BYTE column. That type has no NULL, so a row that leaves it unset stores 0. */
  QwpSender byteColumn(CharSequence name, byte value);

  /** Sets a SHORT column. That type has no NULL, so a row that leaves it unset stores 0. */
  QwpSender shortColumn(CharSequence name, short value);

  /** Sets a CHAR column to one UTF-16 unit. */
  QwpSender charColumn(CharSequence name, char value);

  /** Sets a 32-bit INT. {@code Integer.MIN_VALUE} is QuestDB's NULL. */
  QwpSender intColumn(CharSequence name, int value);

  /** Sets a 64-bit LONG. {@code Long.MIN_VALUE} is QuestDB's NULL. */
  QwpSender longColumn(CharSequence name, long value);

  /** Sets a FLOAT column. QuestDB reads NaN as NULL. */
  QwpSender floatColumn(CharSequence name, float value);

  /** Sets a DOUBLE column. QuestDB reads NaN as NULL. */
  QwpSender doubleColumn(CharSequence name, double value);

  /** Sets a TIMESTAMP_NS for nanoseconds since 1970, and a TIMESTAMP for any other unit. */
  QwpSender timestampColumn(CharSequence name, long value, ChronoUnit unit);

  /** Sets a TIMESTAMP_NS, whatever digits the value has. That holds the years 1678 to 2261. */
  default QwpSender timestampColumn(CharSequence name, @Nullable Instant value) {
    return column(name, QwpType.TIMESTAMP_NANOS, value);
  }

  /** Sets a DATE from milliseconds since 1970. */
  QwpSender dateColumn(CharSequence name, long epochMillis);

  /** Sets a BINARY from a copy of the bytes. */
  default QwpSender binaryColumn(CharSequence name, byte @Nullable [] value) {
    return column(name, QwpType.BINARY, value);
  }

  /**
   * Sets a UUID from its halves, the most significant first.
   *
   * @deprecated QuestDB's own client takes the halves in the opposite order, so code that moves
   *     from there would store other values. Pass {@code new UUID(mostSignificant,
   *     leastSignificant)}.
   */
  @Deprecated
  QwpSender uuidColumn(CharSequence name, long mostSignificant, long leastSignificant);

  /** Sets a UUID column, or leaves it NULL if the value is null. */
  default QwpSender uuidColumn(CharSequence name, @Nullable UUID value) {
    return column(name, QwpType.UUID, value);
  }

  /** Sets a UUID column from 32 hex digits, with or without hyphens. */
  default QwpSender uuidColumn(CharSequence name, @Nullable CharSequence value) {
    return column(name, QwpType.UUID, value);
  }

  /** Sets a UUID from 16 big-endian bytes. */
  default QwpSender uuidColumn(CharSequence name, byte @Nullable [] value) {
    return column(name, QwpType.UUID, value);
  }

  /** Sets a LONG256 from four words, the least significant first. */
  QwpSender long256Column(CharSequence name, long word0, long word1, long word2, long word3);

  /** Sets a LONG256 column, or leaves it NULL if the value is null. */
  default QwpSender long256Column(CharSequence name, @Nullable Long256 value) {
    return column(name, QwpType.LONG256, value);
  }

  /** Sets a LONG256 column from a number between 0 and 2<sup>256</sup> - 1. */
  default QwpSender long256Column(CharSequence name, @Nullable BigInteger unsigned) {
    return column(name, QwpType.LONG256, unsigned);
  }

  /** Sets a LONG256 column from up to 64 hex digits, with or without {@code 0x}. */
  default QwpSender long256Column(CharSequence name, @Nullable CharSequence hex) {
    return column(name, QwpType.LONG256, hex);
  }

  /** Sets an IPv4 whose first octet is the top byte. 0.0.0.0 is QuestDB's NULL. */
  QwpSender ipv4Column(CharSequence name, int packed);

  /**
   * Sets an IPv4 column from text such as {@code 10.0.0.1}. QuestDB reads {@code 0.0.0.0} as NULL.
   */
  default QwpSender ipv4Column(CharSequence name, @Nullable CharSequence dotted) {
    return column(name, QwpType.IPV4, dotted);
  }

  /** Sets a GEOHASH from right-aligned bits. All of a column's values have one width. */
  QwpSender geoHashColumn(CharSequence name, long bits, int precisionBits);

  /** Sets a GEOHASH column. All values of a column must have the same number of bits. */
  default QwpSender geoHashColumn(CharSequence name, @Nullable GeoHash value) {
    return column(name, QwpType.GEOHASH, value);
  }

  /** Sets a GEOHASH from base-32 text, five bits to a character. */
  default QwpSender geoHashColumn(CharSequence name, @Nullable CharSequence value) {
    return column(name, QwpType.GEOHASH, value);
  }

  /**
   * Sets a decimal of up to 18 digits. The first value in a batch fixes the column's scale, and
   * later ones are rescaled if that is exact, and refused if not.
   */
  default QwpSender decimal64Column(CharSequence name, @Nullable BigDecimal value) {
    return column(name, QwpType.DECIMAL64, value);
  }

  /** Sets a decimal of up to 18 digits from text such as {@code 12.50} or {@code 1e3}. */
  default QwpSender decimal64Column(CharSequence name, @Nullable CharSequence value) {
    return column(name, QwpType.DECIMAL64, value);
  }

  /** Sets {@code unscaled} divided by ten to the power of {@code scale}. */
  QwpSender decimal64Column(CharSequence name, long unscaled, int scale);

  /** Sets a decimal of up to 38 digits, scaled as for {@code decimal64Column}. */
  default QwpSender decimal128Column(CharSequence name, @Nullable BigDecimal value) {
    return column(name, QwpType.DECIMAL128, value);
  }

  /** Sets a decimal of up to 38 digits from text such as {@code 12.50} or {@code 1e3}. */
  default QwpSender decimal128Column(CharSequence name, @Nullable CharSequence value) {
    return column(name, QwpType.DECIMAL128, value);
  }

  /** Sets a decimal of up to 76 digits, scaled as for {@code decimal64Column}. */
  default QwpSender decimal256Column(CharSequence name, @Nullable BigDecimal value) {
    return column(name, QwpType.DECIMAL256, value);
  }

  /** Sets a decimal of up to 76 digits from text such as {@code 12.50} or {@code 1e3}. */
  default QwpSender decimal256Column(CharSequence name, @Nullable CharSequence value) {
    return column(name, QwpType.DECIMAL256, value);
  }

  /** Sets a one-dimensional DOUBLE array. The values are copied, so the array can be reused. */
  QwpSender doubleArrayColumn(CharSequence name, double @Nullable [] value);

  /** Sets a rectangular array of two dimensions. */
  default QwpSender doubleArrayColumn(CharSequence name, double @Nullable [][] value) {
    return column(name, QwpType.DOUBLE_ARRAY, value);
  }

  /** Sets an array of up to 32 dimensions. */
  default QwpSender doubleArrayColumn(CharSequence name, @Nullable DoubleArray value) {
    return column(name, QwpType.DOUBLE_ARRAY, value);
  }

  /** Sets an array of longs, which the protocol has but QuestDB does not store. */
  default QwpSender longArrayColumn(CharSequence name, long @Nullable [] value) {
    return column(name, QwpType.LONG_ARRAY, value);
  }

  /**
   * Sets a LONG array of any number of dimensions. The protocol has this type, but QuestDB refuses
   * it.
   */
  default QwpSender longArrayColumn(CharSequence name, @Nullable LongArray value) {
    return column(name, QwpType.LONG_ARRAY, value);
  }

  /**
   * Ends the row with its designated timestamp, counted from 1970, and flushes if a trigger is due.
   * If only that flush fails, the row is staged.
   */
  void at(long timestamp, ChronoUnit unit);

  /**
   * Ends the row as {@link #at(long, ChronoUnit)} does, with the time given as a count since 1970.
   */
  default void at(long timestamp, TimeUnit unit) {
    at(timestamp, unit.toChronoUnit());
  }

  /**
   * Ends the row in nanoseconds, whatever digits the time has, so a new table gets TIMESTAMP_NS.
   */
  void at(Instant timestamp);

  /**
   * Ends the row without a timestamp, so that the server uses its own clock. If the row is
   * replayed, it gets a new timestamp.
   *
   * @throws io.qwp.client.error.RowException if the row has set a column named {@code timestamp} to
   *     a value that is not a timestamp, since the server could read that as the time in a wrong
   *     unit
   */
  void atNow();

  /** Discards the unfinished row, if there is one. */
  void cancelRow();
}
