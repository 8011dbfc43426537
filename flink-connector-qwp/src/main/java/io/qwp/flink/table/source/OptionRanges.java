package io.qwp.flink.table.source;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;

/** Checks a number option, if it is set. */
final class OptionRanges {
  private OptionRanges() {}

  static void check(ReadableConfig options, ConfigOption<Integer> option, int min, int max) {
    int value = options.getOptional(option).orElse(min);
    if (value < min || value > max) {
      throw new ValidationException(
          "Option '%s' is %d to %d, but got %d.".formatted(option.key(), min, max, value));
    }
  }
}
