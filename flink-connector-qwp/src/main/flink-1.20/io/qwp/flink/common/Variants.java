package io.qwp.flink.common;

import org.apache.flink.annotation.Internal;

/** Flink 1.20 has no VARIANT, so no value ever comes here. */
@Internal
@SuppressWarnings("DoNotCallSuggester") // The code that both lines share has to name them.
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
