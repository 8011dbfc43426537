package io.qwp.beam.internal.types;

import org.apache.beam.sdk.schemas.Schema.FieldType;

/**
 * Stands in for {@code FieldType.getNullable()}, whose return type differs between the supported
 * releases of Beam, so that a call to it links against only some of them.
 */
public final class Nullability {
  private Nullability() {}

  public static boolean allowsNull(FieldType type) {
    return type.equals(type.withNullable(true));
  }
}
