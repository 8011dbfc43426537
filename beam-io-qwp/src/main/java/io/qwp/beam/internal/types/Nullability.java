package io.qwp.beam.internal.types;

import org.apache.beam.sdk.schemas.Schema.FieldType;

/**
 * Replaces {@code FieldType.getNullable()}. That method's return type differs between the supported
 * Beam releases, so a compiled call to it would not link against all of them.
 */
public final class Nullability {
  private Nullability() {}

  public static boolean allowsNull(FieldType type) {
    return type.equals(type.withNullable(true));
  }
}
