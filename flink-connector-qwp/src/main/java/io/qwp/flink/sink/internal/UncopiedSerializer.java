package io.qwp.flink.sink.internal;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** The serializer of an {@link UncopiedInput}. It reads and writes the delegate's bytes. */
final class UncopiedSerializer<T> extends TypeSerializer<T> {
  private static final long serialVersionUID = 1L;

  private final TypeSerializer<T> delegate;

  UncopiedSerializer(TypeSerializer<T> delegate) {
    this.delegate = delegate;
  }

  TypeSerializer<T> delegate() {
    return delegate;
  }

  @Override
  public T copy(T from) {
    return from;
  }

  @Override
  public T copy(T from, T reuse) {
    return from;
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    delegate.copy(source, target);
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return new UncopiedSerializer<>(delegate.duplicate());
  }

  @Override
  public boolean isImmutableType() {
    return delegate.isImmutableType();
  }

  @Override
  public T createInstance() {
    return delegate.createInstance();
  }

  @Override
  public int getLength() {
    return delegate.getLength();
  }

  @Override
  public void serialize(T record, DataOutputView target) throws IOException {
    delegate.serialize(record, target);
  }

  @Override
  public T deserialize(DataInputView source) throws IOException {
    return delegate.deserialize(source);
  }

  @Override
  public T deserialize(T reuse, DataInputView source) throws IOException {
    return delegate.deserialize(reuse, source);
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    return delegate.snapshotConfiguration();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UncopiedSerializer<?> uncopied && delegate.equals(uncopied.delegate);
  }

  @Override
  public int hashCode() {
    return delegate.hashCode();
  }
}
