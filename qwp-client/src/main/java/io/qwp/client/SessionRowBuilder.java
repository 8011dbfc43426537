package io.qwp.client;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.internal.values.Decimals;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.sender.internal.ObjectAppender;
import io.qwp.client.sender.internal.SenderSession;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The setters of a sender. Primitives and text go straight to their column, with no boxing. */
abstract class SessionRowBuilder implements QwpSender {

  /** The session, or an exception if the sender is closed. */
  abstract SenderSession session();

  @Override
  public final QwpSender column(CharSequence name, QwpType type, @Nullable Object value) {
    ObjectAppender.set(session(), name, type, value);
    return this;
  }

  @Override
  public final QwpSender symbol(CharSequence name, @Nullable CharSequence value) {
    return text(name, QwpType.SYMBOL, value);
  }

  @Override
  public final QwpSender stringColumn(CharSequence name, @Nullable CharSequence value) {
    return text(name, QwpType.VARCHAR, value);
  }

  @Override
  public final QwpSender booleanColumn(CharSequence name, boolean value) {
    session().column(name, QwpType.BOOLEAN).appendBoolean(value);
    return this;
  }

  @Override
  public final QwpSender byteColumn(CharSequence name, byte value) {
    session().column(name, QwpType.BYTE).appendByte(value);
    return this;
  }

  @Override
  public final QwpSender shortColumn(CharSequence name, short value) {
    session().column(name, QwpType.SHORT).appendShort(value);
    return this;
  }

  @Override
  public final QwpSender charColumn(CharSequence name, char value) {
    session().column(name, QwpType.CHAR).appendChar(value);
    return this;
  }

  @Override
  public final QwpSender intColumn(CharSequence name, int value) {
    ObjectAppender.appendInt(session().column(name, QwpType.INT), value);
    return this;
  }

  @Override
  public final QwpSender longColumn(CharSequence name, long value) {
    ObjectAppender.appendLong(session().column(name, QwpType.LONG), value);
    return this;
  }

  @Override
  public final QwpSender floatColumn(CharSequence name, float value) {
    session().column(name, QwpType.FLOAT).appendFloat(value);
    return this;
  }

  @Override
  public final QwpSender doubleColumn(CharSequence name, double value) {
    session().column(name, QwpType.DOUBLE).appendDouble(value);
    return this;
  }

  @Override
  public final QwpSender timestampColumn(CharSequence name, long value, ChronoUnit unit) {
    QwpType type = Timestamps.typeOf(unit);
    ColumnBuffer column = session().column(name, type);
    try {
      if (value != Long.MIN_VALUE) {
        column.appendTimestamp(Timestamps.convert(value, unit), type);
      }
    } catch (RuntimeException e) {
      throw session().refuse(name, e);
    }
    return this;
  }

  @Override
  public final QwpSender dateColumn(CharSequence name, long epochMillis) {
    ObjectAppender.appendLong(session().column(name, QwpType.DATE), epochMillis);
    return this;
  }

  @Override
  @Deprecated
  public final QwpSender uuidColumn(
      CharSequence name, long mostSignificant, long leastSignificant) {
    session().column(name, QwpType.UUID).appendLong128(leastSignificant, mostSignificant);
    return this;
  }

  @Override
  public final QwpSender long256Column(
      CharSequence name, long word0, long word1, long word2, long word3) {
    session().column(name, QwpType.LONG256).appendLong256(word0, word1, word2, word3);
    return this;
  }

  @Override
  public final QwpSender ipv4Column(CharSequence name, int packed) {
    ObjectAppender.appendInt(session().column(name, QwpType.IPV4), packed);
    return this;
  }

  @Override
  public final QwpSender geoHashColumn(CharSequence name, long bits, int precisionBits) {
    ColumnBuffer column = session().column(name, QwpType.GEOHASH);
    try {
      column.setParameter(precisionBits);
      column.appendLong(bits);
    } catch (RuntimeException e) {
      throw session().refuse(name, e);
    }
    return this;
  }

  @Override
  public final QwpSender decimal64Column(CharSequence name, long unscaled, int scale) {
    session().checkRowOpen();
    try {
      // The widest type bounds the value's own scale; the column's may be lower.
      Decimals.checkScale(QwpType.DECIMAL256, scale);
    } catch (RuntimeException e) {
      throw session().refuse(name, e);
    }
    return column(name, QwpType.DECIMAL64, BigDecimal.valueOf(unscaled, scale));
  }

  @Override
  public final QwpSender doubleArrayColumn(CharSequence name, double @Nullable [] value) {
    return column(name, QwpType.DOUBLE_ARRAY, value);
  }

  @Override
  public final void at(long timestamp, ChronoUnit unit) {
    SenderSession session = session();
    long converted;
    try {
      converted = Timestamps.convert(timestamp, unit);
    } catch (RuntimeException e) {
      throw session.refuse(TableBuffer.DESIGNATED_TIMESTAMP, e);
    }
    session.endRowAt(converted, Timestamps.typeOf(unit));
  }

  @Override
  public final void at(@Nullable Instant timestamp) {
    SenderSession session = session();
    long converted;
    try {
      if (timestamp == null) {
        throw new IllegalArgumentException("every row needs one, but got null");
      }
      converted = Timestamps.convert(timestamp, QwpType.TIMESTAMP_NANOS);
    } catch (RuntimeException e) {
      throw session.refuse(TableBuffer.DESIGNATED_TIMESTAMP, e);
    }
    session.endRowAt(converted, QwpType.TIMESTAMP_NANOS);
  }

  @Override
  public final void atNow() {
    session().endRowNow();
  }

  @Override
  public final void cancelRow() {
    session().cancelRow();
  }

  private QwpSender text(CharSequence name, QwpType type, @Nullable CharSequence value) {
    if (value == null) {
      return column(name, type, null);
    }
    SenderSession session = session();
    ObjectAppender.setText(session, session.column(name, type), name, value);
    return this;
  }
}
