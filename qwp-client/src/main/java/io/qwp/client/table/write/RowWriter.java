package io.qwp.client.table.write;

import io.qwp.client.internal.Internal;
import io.qwp.client.table.value.internal.DocumentWalker;
import io.qwp.client.table.value.internal.JavaDocuments;
import io.qwp.client.table.value.internal.NestedRow;
import java.math.BigDecimal;
import java.time.Instant;

/**
 * Takes the values of one row. A field is named by its position in {@link RowSerializer#fields()},
 * is put at most once, in any order, and is NULL if it is not put. Values are copied at once.
 *
 * <p>Each method serves the field types that it names.
 */
public interface RowWriter {
  /** Stands for a NULL element in {@link #putArray}, where a plain NaN is a value that is lost. */
  double NULL_ELEMENT = Double.longBitsToDouble(0x7FF8_0000_0000_0001L);

  void putBoolean(int field, boolean value);

  /** BYTE, SHORT, INT and LONG. */
  void putLong(int field, long value);

  /** FLOAT and DOUBLE. */
  void putDouble(int field, double value);

  /** VARCHAR, STRING, SYMBOL and CHAR, and the text forms of UUID, IPV4, GEOHASH and LONG256. */
  void putString(int field, String value);

  /** As {@link #putString}, from UTF-8. */
  void putUtf8(int field, byte[] bytes, int offset, int length);

  /** BINARY. */
  void putBytes(int field, byte[] bytes, int offset, int length);

  /** DECIMAL. */
  void putDecimal(int field, BigDecimal value);

  /** DECIMAL, as {@code unscaled} times ten to the power of minus the field's scale. */
  void putUnscaledDecimal(int field, long unscaled);

  /** DATE, TIMESTAMP and TIMESTAMP_NS. {@code nanoOfMilli} is 0 to 999,999. */
  void putTimestamp(int field, long epochMillis, int nanoOfMilli);

  /** As {@link #putTimestamp}. */
  default void putInstant(int field, Instant value) {
    // Saturates, so that the farthest instants are out of range rather than wrapped into it.
    long limit = Long.MAX_VALUE / 1000 - 1;
    long seconds = Math.max(-limit, Math.min(limit, value.getEpochSecond()));
    putTimestamp(field, seconds * 1000 + value.getNano() / 1_000_000, value.getNano() % 1_000_000);
  }

  /** As {@link #putTimestamp}. */
  default void putEpochMicros(int field, long micros) {
    putTimestamp(field, Math.floorDiv(micros, 1000), Math.floorMod(micros, 1000) * 1000);
  }

  /** A DOUBLE array, row-major. {@code values} may be longer than {@code shape} needs. */
  void putArray(int field, int[] shape, double[] values);

  /**
   * A VARCHAR, from a map, a collection or an array of Java's own values. It is stored as JSON
   * text, or as a column for each key if the field is expanded.
   */
  default void putDocument(int field, Object value) {
    putDocument(field, value, JavaDocuments.PLAIN);
  }

  /** As {@link #putDocument(int, Object)}, for a value whose parts the walker knows. */
  @Internal
  <V> void putDocument(int field, V value, DocumentWalker<V> walker);

  /** Stands for all the fields of a nested row that is NULL. */
  @Internal
  default void putNullRow(NestedRow row) {
    for (int i = 0; i < row.falseFields().size(); i++) {
      putBoolean(row.falseFields().get(i), false);
    }
    for (int i = 0; i < row.trueFields().size(); i++) {
      putBoolean(row.trueFields().get(i), true);
    }
  }

  /** Says that a nested row is not NULL, although each of its fields is. */
  @Internal
  default void putEmptyRow(NestedRow row) {}

  /** Says that the row stands for a deleted key, so that any other field may be NULL. */
  default void markDeleted() {}

  /** Makes this a bad row, because the field's value has no form in QuestDB. */
  void reject(int field, Object value, String reason);
}
