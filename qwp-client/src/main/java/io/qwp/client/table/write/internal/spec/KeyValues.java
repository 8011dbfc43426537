package io.qwp.client.table.write.internal.spec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.value.internal.DocumentWalker;
import io.qwp.client.table.write.RowWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/** Extracts the key fields from a row. Equal values look the same whichever method puts them. */
abstract class KeyValues implements RowWriter {
  private final RowShape shape;
  private final boolean[] isKey;
  private final ByteWriter scratch = new ByteWriter();

  KeyValues(RowShape shape) {
    this.shape = shape;
    isKey = new boolean[shape.fields().size()];
    shape.identityFields().forEach(field -> isKey[field] = true);
  }

  /** Takes a value of fixed width. A time's digits beyond the millisecond are in {@code nanos}. */
  abstract void onKey(int field, long value, int nanos);

  abstract void onKey(int field, byte[] bytes, int offset, int length);

  @Override
  public final void putLong(int field, long value) {
    putTimestamp(field, value, 0);
  }

  @Override
  public final void putBoolean(int field, boolean value) {
    putLong(field, value ? 1 : 0);
  }

  @Override
  public final void putDouble(int field, double value) {
    putLong(field, Double.doubleToLongBits(value));
  }

  @Override
  public final void putString(int field, String value) {
    if (!isKey[field]) {
      return;
    }
    scratch.clear();
    try {
      scratch.writeUtf8(value);
    } catch (IllegalArgumentException malformed) {
      // Any bytes will do here, as the writer rejects this row later.
      scratch.writeBytes(value.getBytes(StandardCharsets.UTF_8));
    }
    onKey(field, scratch.array(), 0, scratch.size());
  }

  @Override
  public final void putUtf8(int field, byte[] bytes, int offset, int length) {
    putBytes(field, bytes, offset, length);
  }

  @Override
  public final void putBytes(int field, byte[] bytes, int offset, int length) {
    if (isKey[field]) {
      onKey(field, bytes, offset, length);
    }
  }

  @Override
  public final void putDecimal(int field, BigDecimal value) {
    if (isKey[field]) {
      putString(field, value.stripTrailingZeros().toString());
    }
  }

  @Override
  public final void putUnscaledDecimal(int field, long unscaled) {
    if (isKey[field]) {
      putDecimal(field, BigDecimal.valueOf(unscaled, shape.fields().get(field).type().scale()));
    }
  }

  @Override
  public final void putTimestamp(int field, long epochMillis, int nanoOfMilli) {
    if (isKey[field]) {
      onKey(field, epochMillis, nanoOfMilli);
    }
  }

  @Override
  public final void putArray(int field, int[] dimensions, double[] values) {
    // An array is never part of a key.
  }

  @Override
  public final <V> void putDocument(int field, V value, DocumentWalker<V> walker) {
    // A document is never part of a key.
  }

  @Override
  public final void reject(int field, Object value, String reason) {
    // The writer refuses the row, whatever its key.
  }
}
