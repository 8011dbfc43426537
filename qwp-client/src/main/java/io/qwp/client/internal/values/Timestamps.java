package io.qwp.client.internal.values;

import io.qwp.client.types.QwpType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Exact conversions to QWP's time units. A value that does not fit throws {@link
 * IllegalArgumentException}.
 */
public final class Timestamps {
  /** The end of the year 9999. */
  public static final long MAX_DESIGNATED_MICROS = 253_402_300_799_999_999L;

  /** The end of the year 2261. */
  public static final long MAX_DESIGNATED_NANOS = 9_214_646_399_999_999_999L;

  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final int NANOS_PER_MICRO = 1000;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private Timestamps() {}

  /**
   * Returns the wire type for a unit: TIMESTAMP_NANOS for nanoseconds, and TIMESTAMP (microseconds)
   * for all others.
   */
  public static QwpType typeOf(ChronoUnit unit) {
    return unit == ChronoUnit.NANOS ? QwpType.TIMESTAMP_NANOS : QwpType.TIMESTAMP;
  }

  /** Converts to the unit of {@link #typeOf(ChronoUnit)}. */
  public static long convert(long value, ChronoUnit unit) {
    if (unit == ChronoUnit.NANOS || unit == ChronoUnit.MICROS) {
      return value;
    }
    if (unit.compareTo(ChronoUnit.DAYS) > 0) {
      throw new IllegalArgumentException("a timestamp cannot be counted in " + unit);
    }
    try {
      return Math.multiplyExact(value, unit.getDuration().toNanos() / NANOS_PER_MICRO);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "%d %s overflows microseconds; check the unit".formatted(value, unit), e);
    }
  }

  /** Converts to the unit of DATE, TIMESTAMP or TIMESTAMP_NANOS. */
  public static long convert(Instant time, QwpType type) {
    int nanosPerUnit =
        switch (type) {
          case DATE -> NANOS_PER_MILLI;
          case TIMESTAMP -> NANOS_PER_MICRO;
          default -> 1;
        };
    if (time.getNano() % nanosPerUnit != 0) {
      throw new IllegalArgumentException(
          "%s has more digits than a %s keeps; truncate it first".formatted(time, type));
    }
    long unitsPerSecond = NANOS_PER_SECOND / nanosPerUnit;
    try {
      return count(time.getEpochSecond(), unitsPerSecond, time.getNano() / nanosPerUnit);
    } catch (ArithmeticException e) {
      String wayOut = type == QwpType.TIMESTAMP_NANOS ? "; give it as a count of microseconds" : "";
      throw new IllegalArgumentException(time + " is outside the range of " + type + wayOut, e);
    }
  }

  /**
   * Returns {@code whole * unitsPerWhole + units}, for a time given as whole seconds or
   * milliseconds and a remainder.
   *
   * @throws ArithmeticException if the sum overflows
   */
  public static long count(long whole, long unitsPerWhole, long units) {
    // Before 1970, the product alone can overflow although the sum does not.
    int borrow = whole < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(whole + borrow, unitsPerWhole), units - borrow * unitsPerWhole);
  }

  /**
   * Checks the range of a designated timestamp, because the server rejects the whole frame if one
   * is out of range.
   */
  public static void checkDesignated(long value, QwpType type) {
    boolean micros = type == QwpType.TIMESTAMP;
    if (value < 0 || value > (micros ? MAX_DESIGNATED_MICROS : MAX_DESIGNATED_NANOS)) {
      throw new IllegalArgumentException(
          "%d %s is outside the years 1970 to %d; check the unit"
              .formatted(value, micros ? "microseconds" : "nanoseconds", micros ? 9999 : 2261));
    }
  }
}
