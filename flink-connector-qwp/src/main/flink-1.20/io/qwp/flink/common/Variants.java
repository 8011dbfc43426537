package io.qwp.flink.common;

import org.apache.flink.annotation.Internal;

/**
 * The Flink 1.20 stand-in for the VARIANT conversions. That version has no such type, so these
 * methods are never called.
 */
@Internal
@SuppressWarnings(
    "DoNotCallSuggester") // Code that both Flink versions share must be able to call these methods.
public final class Variants {
  private Variants() {}

  public static String toJson(Object variant) {
    throw noVariants();
  }

  public static Object fromJson(String json) {
    throw noVariants();
  }

  private static IllegalStateException noVariants() {
    return new IllegalStateException("Flink 1.20 has no VARIANT.");
  }
}
