package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.write.RowSerializer;
import java.util.function.ToIntFunction;

/**
 * Hashes an element's key. The hash is the same on every machine, whatever the order in which the
 * fields are put.
 */
public final class KeyHasher<T> extends KeyValues implements ToIntFunction<T> {
  private final RowSerializer<T> serializer;
  private long hash;

  public KeyHasher(RowSerializer<T> serializer, RowShape shape) {
    super(shape);
    this.serializer = serializer;
  }

  @Override
  public int applyAsInt(T element) {
    hash = 0;
    serializer.serialize(element, this);
    return Long.hashCode(hash);
  }

  /** The column may truncate nanoseconds and so merge two keys. Those must hash alike. */
  @Override
  void onKey(int field, long value, int nanos) {
    hash += (value + field) * 0x9E3779B97F4A7C15L;
  }

  @Override
  void onKey(int field, byte[] bytes, int offset, int length) {
    long value = 0;
    for (int i = offset; i < offset + length; i++) {
      value = 31 * value + bytes[i];
    }
    onKey(field, value, 0);
  }
}
