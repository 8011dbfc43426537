package io.qwp.client.table.write.internal;

import io.qwp.client.codec.ByteWriter;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.function.ToIntFunction;

/** Hashes the key fields of an element, alike in whichever form and order they are put. */
public final class KeyHasher<T> implements ToIntFunction<T>, RowWriter {
  private final RowSerializer<T> serializer;
  private final RowShape shape;
  private final boolean[] isKey;
  private final ByteWriter scratch = new ByteWriter();
  private long hash;

  public KeyHasher(RowSerializer<T> serializer, RowShape shape) {
    this.serializer = serializer;
    this.shape = shape;
    isKey = new boolean[shape.fields().size()];
    shape.keyFields().forEach(field -> isKey[field] = true);
  }

  @Override
  public int applyAsInt(T element) {
    hash = 0;
    serializer.serialize(element, this);
    return Long.hashCode(hash);
  }

  @Override
  public void putLong(int field, long value) {
    if (isKey[field]) {
      hash += (value + field) * 0x9E3779B97F4A7C15L;
    }
  }

  @Override
  public void putBoolean(int field, boolean value) {
    putLong(field, value ? 1 : 0);
  }

  @Override
  public void putDouble(int field, double value) {
    putLong(field, Double.doubleToLongBits(value));
  }

  @Override
  public void putString(int field, String value) {
    if (!isKey[field]) {
      return;
    }
    scratch.clear();
    try {
      scratch.writeUtf8(value);
    } catch (IllegalArgumentException malformed) {
      // The writer refuses the row, with the column's name.
      scratch.writeBytes(value.getBytes(StandardCharsets.UTF_8));
    }
    putBytes(field, scratch.array(), 0, scratch.size());
  }

  @Override
  public void putUtf8(int field, byte[] bytes, int offset, int length) {
    putBytes(field, bytes, offset, length);
  }

  @Override
  public void putBytes(int field, byte[] bytes, int offset, int length) {
    if (isKey[field]) {
      long value = 0;
      for (int i = offset; i < offset + length; i++) {
        value = 31 * value + bytes[i];
      }
      putLong(field, value);
    }
  }

  @Override
  public void putDecimal(int field, BigDecimal value) {
    if (isKey[field]) {
      putLong(field, value.stripTrailingZeros().hashCode());
    }
  }

  @Override
  public void putUnscaledDecimal(int field, long unscaled) {
    if (isKey[field]) {
      putDecimal(field, BigDecimal.valueOf(unscaled, shape.fields().get(field).type().scale()));
    }
  }

  @Override
  public void putTimestamp(int field, long epochMillis, int nanoOfMilli) {
    // Finer digits may be cut by the column, which makes two keys one.
    putLong(field, epochMillis);
  }

  @Override
  public void putArray(int field, int[] dimensions, double[] values) {
    // An array is never part of a key.
  }

  @Override
  public void reject(int field, Object value, String reason) {
    // The writer refuses the row, whichever subtask gets it.
  }
}
