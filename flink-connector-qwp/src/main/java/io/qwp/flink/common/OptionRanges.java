package io.qwp.flink.common;

import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;

/**
 * Range checks for options that are set. A value out of range throws {@link
 * IllegalArgumentException}.
 */
@Internal
public final class OptionRanges {
  private OptionRanges() {}

  public static <V extends Comparable<V>> void checkAtLeast(
      ReadableConfig options, ConfigOption<V> option, V least) {
    V value = options.getOptional(option).orElse(least);
    if (value.compareTo(least) < 0) {
      throw refusal(option, "at least " + least, value);
    }
  }

  public static void checkBetween(
      ReadableConfig options, ConfigOption<Integer> option, int min, int max) {
    int value = options.getOptional(option).orElse(min);
    if (value < min || value > max) {
      throw refusal(option, min + " to " + max, value);
    }
  }

  private static IllegalArgumentException refusal(
      ConfigOption<?> option, String range, Object value) {
    return new IllegalArgumentException(
        "Option '%s' is %s, but got %s.".formatted(option.key(), range, value));
  }
}
