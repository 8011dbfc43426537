package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.LossyKind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/**
 * Checks one field's values against their column, and appends them to its buffer. A value that the
 * column cannot hold is an {@link IllegalArgumentException} that says why.
 */
abstract class Appender {
  /** A field, its column and that column's buffer. */
  record Slot(ColumnType field, ColumnType column, ColumnBuffer buffer, Losses losses) {
    /** Declares the column in the table's buffer. */
    static Slot in(
        TableBuffer table, String name, ColumnType field, ColumnType column, Losses losses) {
      ColumnBuffer buffer =
          table.column(name, column.wireType(), column.scale() + column.geoHashBits());
      return new Slot(field, column, buffer, losses);
    }
  }

  final ColumnType column;
  final ColumnBuffer buffer;
  private final ColumnType field;
  private final Losses losses;

  Appender(Slot slot) {
    this.field = slot.field();
    this.column = slot.column();
    this.buffer = slot.buffer();
    this.losses = slot.losses();
  }

  static Appender of(Slot slot) {
    return switch (slot.column().kind()) {
      case BOOLEAN -> new NumberAppenders.ToBoolean(slot);
      case BYTE, SHORT -> new NumberAppenders.ToSmallInteger(slot);
      case INT -> new NumberAppenders.ToInt(slot);
      case LONG -> new NumberAppenders.ToLong(slot);
      case FLOAT -> new NumberAppenders.ToFloat(slot);
      case DOUBLE -> new NumberAppenders.ToDouble(slot);
      case DECIMAL -> new NumberAppenders.ToDecimal(slot);
      case DOUBLE_ARRAY -> new NumberAppenders.ToArray(slot);
      case DATE, TIMESTAMP, TIMESTAMP_NS -> new TimeAppender(slot);
      case STRING, VARCHAR, SYMBOL -> new TextAppenders.ToText(slot);
      case BINARY -> new TextAppenders.ToBinary(slot);
      case CHAR -> new TextAppenders.ToChar(slot);
      case UUID -> new TextAppenders.ToUuid(slot);
      case LONG256 -> new TextAppenders.ToLong256(slot);
      case IPV4 -> new TextAppenders.ToIpv4(slot);
      case GEOHASH -> new TextAppenders.ToGeoHash(slot);
      case OTHER -> throw new IllegalStateException("QWP does not carry " + slot.column());
    };
  }

  void putBoolean(boolean value) {
    throw wrongCall("a boolean");
  }

  void putLong(long value) {
    throw wrongCall("an integer");
  }

  void putDouble(double value) {
    throw wrongCall("a floating-point number");
  }

  void putString(String value) {
    throw wrongCall("text");
  }

  void putUtf8(byte[] bytes, int offset, int length) {
    putString(new String(bytes, offset, length, StandardCharsets.UTF_8));
  }

  void putBytes(byte[] bytes, int offset, int length) {
    throw wrongCall("bytes");
  }

  void putDecimal(BigDecimal value) {
    throw wrongCall("a decimal");
  }

  void putUnscaledDecimal(long unscaled) {
    putDecimal(BigDecimal.valueOf(unscaled, field.scale()));
  }

  void putTimestamp(long epochMillis, int nanoOfMilli) {
    throw wrongCall("a timestamp");
  }

  void putArray(int[] shape, double[] values) {
    throw wrongCall("an array");
  }

  /** Rejects the value unless the user allows this kind of change. */
  final void lose(LossyKind kind, String reason) {
    losses.lose(kind, reason);
  }

  final void loseToNull() {
    lose(LossyKind.SENTINEL, "QuestDB takes this value for NULL");
  }

  /** Handles a NULL for a column that cannot hold NULL. */
  void loseNull() {
    boolean isBoolean = column.equals(ColumnType.BOOLEAN);
    lose(isBoolean ? LossyKind.NULL_BOOLEAN : LossyKind.NULL_INTEGER, "its type has no NULL");
  }

  static IllegalArgumentException outOfRange() {
    return new IllegalArgumentException("it is out of range");
  }

  /** This is a bug in the serializer, and not a bad row. */
  private IllegalStateException wrongCall(String given) {
    return new IllegalStateException(
        "The serializer declares field '%s' as %s, but put %s."
            .formatted(buffer.name(), field, given));
  }
}
