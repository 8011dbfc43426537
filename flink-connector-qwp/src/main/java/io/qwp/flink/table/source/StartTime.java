package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.QwpSourceOptions.STARTUP_MILLIS;
import static io.qwp.flink.table.source.QwpSourceOptions.STARTUP_MODE;
import static io.qwp.flink.table.source.QwpSourceOptions.STARTUP_TIME;

import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.flink.table.source.QwpSourceOptions.StartupMode;
import java.time.Instant;
import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;

/** Parses the first timestamp to read, from whichever option gives it. */
final class StartTime {
  /** Read as seconds, this range covers 1973 to 2286. Read as milliseconds, it lies within 1970. */
  private static final long LEAST_SECONDS = 100_000_000;

  private static final long MOST_SECONDS = 9_999_999_999L;

  private StartTime() {}

  static Optional<Instant> of(ReadableConfig options) {
    Optional<Instant> time = options.getOptional(STARTUP_TIME).map(StartTime::ofText);
    Optional<Instant> millis = options.getOptional(STARTUP_MILLIS).map(StartTime::ofMillis);
    if (time.isPresent() && millis.isPresent()) {
      throw new ValidationException(
          "Set '%s' or '%s', but not both.".formatted(STARTUP_TIME.key(), STARTUP_MILLIS.key()));
    }
    Optional<Instant> start = time.or(() -> millis);
    options.getOptional(STARTUP_MODE).ifPresent(mode -> checkMode(mode, start.isPresent()));
    return start;
  }

  private static void checkMode(StartupMode mode, boolean hasTime) {
    if (mode == StartupMode.TIMESTAMP && !hasTime) {
      throw new ValidationException(
          "Option '%s' = 'timestamp' needs '%s' or '%s'."
              .formatted(STARTUP_MODE.key(), STARTUP_TIME.key(), STARTUP_MILLIS.key()));
    }
    if (mode != StartupMode.TIMESTAMP && hasTime) {
      throw new ValidationException(
          "Option '%s' = '%s' takes no start time. Set it to 'timestamp', or leave it out."
              .formatted(STARTUP_MODE.key(), mode));
    }
  }

  private static Instant ofText(String text) {
    try {
      return TimeParser.parseInstant(text);
    } catch (IllegalArgumentException e) {
      throw new ValidationException(
          "Option '%s' is not valid: %s. Milliseconds go in '%s'."
              .formatted(STARTUP_TIME.key(), e.getMessage(), STARTUP_MILLIS.key()),
          e);
    }
  }

  /** Refuses a number that looks like another unit, which would silently read every row or none. */
  private static Instant ofMillis(long millis) {
    Instant time = Instant.ofEpochMilli(millis);
    boolean seconds = millis >= LEAST_SECONDS && millis <= MOST_SECONDS;
    if (seconds || millis > Timestamps.MAX_DESIGNATED_MICROS / 1000) {
      throw new ValidationException(
          "Option '%s' = '%d' means %s, and looks like %s. Give milliseconds, or write the time in '%s'."
              .formatted(
                  STARTUP_MILLIS.key(),
                  millis,
                  time,
                  seconds ? "seconds" : "micro- or nanoseconds",
                  STARTUP_TIME.key()));
    }
    return time;
  }
}
