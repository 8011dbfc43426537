package io.qwp.client.table.value;

import io.qwp.client.internal.Internal;
import java.util.List;
import java.util.Locale;

/** The unit of a number that counts time since 1970. */
public enum EpochUnit {
  SECONDS(9, "s", "sec", "second", "seconds"),
  MILLISECONDS(6, "ms", "millis", "millisecond", "milliseconds"),
  MICROSECONDS(3, "us", "µs", "μs", "micros", "microsecond", "microseconds"),
  NANOSECONDS(0, "ns", "nanos", "nanosecond", "nanoseconds");

  private static final long START_OF_1971_NANOS = 365 * 86_400_000_000_000L;

  private final int nanoDigits;
  private final long nanos;
  private final long least;

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be modified.
  private final List<String> names;

  EpochUnit(int nanoDigits, String... names) {
    this.nanoDigits = nanoDigits;
    this.names = List.of(names);
    nanos = (long) Math.pow(10, nanoDigits);
    least = START_OF_1971_NANOS / nanos;
  }

  /** Parses {@code s}, {@code ms}, {@code us}, {@code ns} or a constant's name, ignoring case. */
  public static EpochUnit parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    for (EpochUnit unit : values()) {
      if (unit.names.contains(name)) {
        return unit;
      }
    }
    throw new IllegalArgumentException(
        "'%.80s' is not a unit of time: expected s, ms, us or ns".formatted(text));
  }

  /** The nanoseconds in one unit. */
  @Internal
  public long nanos() {
    return nanos;
  }

  /** The power of ten of {@link #nanos}. */
  @Internal
  public int nanoDigits() {
    return nanoDigits;
  }

  /**
   * Whether the count, in this unit, is a time from 1971 to 2969. That range spans a factor of
   * 1,000, the same as between adjacent units, so a count is plausible in at most one unit.
   */
  @Internal
  public boolean isPlausible(long count) {
    return count >= least && count / 1000 < least;
  }

  @Override
  public String toString() {
    return names.get(0);
  }
}
