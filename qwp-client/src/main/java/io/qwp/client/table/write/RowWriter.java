package io.qwp.client.table.write;

import io.qwp.client.internal.Internal;
import io.qwp.client.table.value.internal.DocumentWalker;
import io.qwp.client.table.value.internal.JavaDocuments;
import io.qwp.client.table.value.internal.NestedRow;
import java.math.BigDecimal;
import java.time.Instant;

/**
 * Receives the values of one row. A field is identified by its position in {@link
 * RowSerializer#fields()}. Each field is put at most once, in any order, and is NULL if it is not
 * put. Values are copied at once.
 *
 * <p>Each method's comment lists the field types that it is for.
 */
public interface RowWriter {
  /** Represents a NULL element in {@link #putArray}. A plain NaN there counts as a lossy value. */
  double NULL_ELEMENT = Double.longBitsToDouble(0x7FF8_0000_0000_0001L);

  /** Puts the value of a BOOLEAN field. */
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
    // Clamps, so that an extreme instant fails the range check and does not overflow.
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

  /** Like {@link #putDocument(int, Object)}, for a value that the given walker can traverse. */
  @Internal
  <V> void putDocument(int field, V value, DocumentWalker<V> walker);

  /** Sets all the fields of a nested row to NULL, and marks the row itself as NULL. */
  @Internal
  default void putNullRow(NestedRow row) {
    for (int i = 0; i < row.falseFields().size(); i++) {
      putBoolean(row.falseFields().get(i), false);
    }
    for (int i = 0; i < row.trueFields().size(); i++) {
      putBoolean(row.trueFields().get(i), true);
    }
  }

  /** Marks a nested row as present although all of its fields are NULL. */
  @Internal
  default void putEmptyRow(NestedRow row) {}

  /** Marks the row as the deletion of its key, which allows any other field to be NULL. */
  default void markDeleted() {}

  /** Makes this a bad row, because QuestDB cannot represent the field's value. */
  void reject(int field, Object value, String reason);
}
