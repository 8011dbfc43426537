package io.qwp.client.sender.internal;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.internal.values.ValueForms;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sets a column of the open row from a Java object in any of its type's {@link ValueForms}. */
public final class ObjectAppender {
  /** Lets the batch's first value fix a decimal's scale or a geohash's width. */
  public static final int FROM_VALUE = -1;

  private ObjectAppender() {}

  /** Sets the column, leaves it NULL for null, or discards the row and throws. */
  public static void set(
      SenderSession session, CharSequence name, QwpType type, @Nullable Object value) {
    if (value == null) {
      session.checkRowOpen();
      return;
    }
    set(session, session.column(name, type), name, type, FROM_VALUE, value);
  }

  /**
   * As above, for a column of the open row that has been found.
   *
   * @param parameter a decimal's scale, a geohash's bits, or {@link #FROM_VALUE}
   */
  public static void set(
      SenderSession session,
      ColumnBuffer column,
      CharSequence name,
      QwpType type,
      int parameter,
      Object value) {
    try {
      if (!column.isSet()) {
        append(column, type, parameter, value);
      }
    } catch (RuntimeException e) {
      throw session.refuse(name, e);
    }
  }

  /** Sets a SYMBOL or VARCHAR column of the open row, or discards the row and throws. */
  public static void setText(
      SenderSession session, ColumnBuffer column, CharSequence name, CharSequence value) {
    try {
      column.appendText(value);
    } catch (RuntimeException e) {
      throw session.refuse(name, e);
    }
  }

  /** Converts the value and appends it, or throws {@link IllegalArgumentException}. */
  public static void append(ColumnBuffer column, QwpType type, int parameter, Object value) {
    switch (type) {
      case BOOLEAN -> column.appendBoolean(ValueForms.as(Boolean.class, value, type));
      case BYTE ->
          column.appendByte((byte) ValueForms.integer(value, type, Byte.MIN_VALUE, Byte.MAX_VALUE));
      case SHORT ->
          column.appendShort(
              (short) ValueForms.integer(value, type, Short.MIN_VALUE, Short.MAX_VALUE));
      case CHAR -> column.appendChar(ValueForms.character(value));
      case INT ->
          appendInt(
              column, (int) ValueForms.integer(value, type, Integer.MIN_VALUE, Integer.MAX_VALUE));
      case IPV4 -> appendInt(column, ValueForms.ipv4(value));
      case LONG ->
          appendLong(column, ValueForms.integer(value, type, Long.MIN_VALUE, Long.MAX_VALUE));
      case FLOAT -> column.appendFloat(ValueForms.toFloat(value));
      case DOUBLE -> column.appendDouble(ValueForms.toDouble(value));
      case SYMBOL, VARCHAR -> column.appendText(ValueForms.as(CharSequence.class, value, type));
      case BINARY -> {
        byte[] bytes = ValueForms.as(byte[].class, value, type);
        column.appendBytes(bytes, 0, bytes.length);
      }
      case DATE, TIMESTAMP, TIMESTAMP_NANOS -> appendTime(column, type, value);
      case UUID -> {
        UUID uuid = ValueForms.uuid(value);
        column.appendLong128(uuid.getLeastSignificantBits(), uuid.getMostSignificantBits());
      }
      case LONG256 -> {
        Long256 words = ValueForms.long256(value);
        column.appendLong256(words.word0(), words.word1(), words.word2(), words.word3());
      }
      case GEOHASH -> {
        GeoHash hash = ValueForms.geoHash(value, parameter);
        column.setParameter(hash.precisionBits());
        column.appendLong(hash.bits());
      }
      case DECIMAL64, DECIMAL128, DECIMAL256 ->
          appendDecimal(column, parameter, ValueForms.decimal(value, type));
      case DOUBLE_ARRAY -> appendDoubles(column, value);
      case LONG_ARRAY -> {
        LongArray array = ValueForms.longArray(value);
        column.appendLongArray(array.shape(), array.values());
      }
    }
  }

  /**
   * Sends QuestDB's reserved INT and IPv4 values as NULL. In a column of another type they would
   * otherwise be converted to a number.
   */
  public static void appendInt(ColumnBuffer column, int value) {
    if (value != (column.type() == QwpType.IPV4 ? 0 : Integer.MIN_VALUE)) {
      column.appendInt(value);
    }
  }

  /** Does the same for LONG and DATE. */
  public static void appendLong(ColumnBuffer column, long value) {
    if (value != Long.MIN_VALUE) {
      column.appendLong(value);
    }
  }

  private static void appendDoubles(ColumnBuffer column, Object value) {
    if (value instanceof double[] vector) {
      column.appendDoubleVector(vector);
    } else {
      DoubleArray array = ValueForms.doubleArray(value);
      column.appendDoubleArray(array.shape(), array.values());
    }
  }

  private static void appendTime(ColumnBuffer column, QwpType type, Object value) {
    long count =
        value instanceof Long number
            ? number
            : Timestamps.convert(ValueForms.instant(value, type), type);
    if (type == QwpType.DATE) {
      appendLong(column, count);
    } else if (count != Long.MIN_VALUE) {
      column.appendTimestamp(count, type);
    }
  }

  private static void appendDecimal(ColumnBuffer column, int scale, BigDecimal value) {
    if (scale != FROM_VALUE) {
      column.setParameter(scale);
    } else if (column.isEmpty()) {
      column.setParameter(Math.max(0, Math.min(value.scale(), column.type().maxPrecision())));
    }
    column.appendDecimal(value);
  }
}
