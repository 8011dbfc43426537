package io.qwp.client.table.schema;

import io.qwp.client.internal.Internal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;

/** The span of time that one partition of a table holds. */
public enum PartitionBy {
  HOUR,
  DAY,
  WEEK,
  MONTH,
  YEAR;

  /** Parses a constant's name, ignoring case, or throws {@link IllegalArgumentException}. */
  public static PartitionBy parse(String text) {
    for (PartitionBy unit : values()) {
      if (unit.name().equalsIgnoreCase(text.strip())) {
        return unit;
      }
    }
    throw new IllegalArgumentException(
        "'" + text + "' is not a partition size: expected one of " + Arrays.toString(values()));
  }

  /**
   * The start of the partition that holds this time. Partitions are in UTC; weeks start on Monday.
   */
  @Internal
  public Instant startOf(Instant time) {
    LocalDate day = LocalDate.ofInstant(time, ZoneOffset.UTC);
    return switch (this) {
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
      case DAY -> midnight(day);
      case WEEK -> midnight(day.with(DayOfWeek.MONDAY));
      case MONTH -> midnight(day.withDayOfMonth(1));
      case YEAR -> midnight(day.withDayOfYear(1));
    };
  }

  private static Instant midnight(LocalDate day) {
    return day.atStartOfDay().toInstant(ZoneOffset.UTC);
  }
}
