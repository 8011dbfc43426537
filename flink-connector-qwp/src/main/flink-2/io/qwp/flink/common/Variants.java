package io.qwp.flink.common;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.variant.BinaryVariantInternalBuilder;
import org.apache.flink.types.variant.Variant;

/** Converts between VARIANT values and JSON text. Flink has the type since 2.1. */
@Internal
public final class Variants {
  private Variants() {}

  public static String toJson(Object variant) {
    return ((Variant) variant).toJson();
  }

  /** Throws {@link IllegalArgumentException} for text that is not JSON. */
  public static Object fromJson(String json) {
    try {
      return BinaryVariantInternalBuilder.parseJson(json, false);
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not valid JSON: " + e.getMessage(), e);
    }
  }
}
