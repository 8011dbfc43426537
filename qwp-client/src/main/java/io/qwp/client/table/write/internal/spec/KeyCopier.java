package io.qwp.client.table.write.internal.spec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.RowSerializer;
import java.nio.ByteBuffer;
import java.util.function.Function;

/** Copies the key of an element, as bytes that are equal only for equal keys. */
public final class KeyCopier<T> extends KeyValues implements Function<T, ByteBuffer> {
  private final RowSerializer<T> serializer;
  private final ByteWriter key = new ByteWriter();

  public KeyCopier(RowSerializer<T> serializer, RowShape shape) {
    super(shape);
    this.serializer = serializer;
  }

  @Override
  public ByteBuffer apply(T element) {
    key.clear();
    serializer.serialize(element, this);
    return ByteBuffer.wrap(key.toByteArray());
  }

  @Override
  void onKey(int field, long value, int nanos) {
    key.writeVarint(field);
    key.writeVarint(value);
    key.writeVarint(nanos);
  }

  @Override
  void onKey(int field, byte[] bytes, int offset, int length) {
    key.writeVarint(field);
    key.writeVarint(length);
    key.writeBytes(bytes, offset, length);
  }
}
