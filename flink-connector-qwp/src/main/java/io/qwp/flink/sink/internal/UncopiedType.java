package io.qwp.flink.sink.internal;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** The type of an {@link UncopiedInput}. */
final class UncopiedType<T> extends TypeInformationBase<T> {
  private static final long serialVersionUID = 1L;

  private final TypeInformation<T> type;

  UncopiedType(TypeInformation<T> type) {
    this.type = type;
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return new UncopiedSerializer<>(type.createSerializer(config));
  }

  @Override
  public Class<T> getTypeClass() {
    return type.getTypeClass();
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof UncopiedType;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UncopiedType<?> uncopied && type.equals(uncopied.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
