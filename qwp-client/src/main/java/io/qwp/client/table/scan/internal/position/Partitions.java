package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.PartitionBy;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import org.jspecify.annotations.Nullable;

/**
 * Computes a table's partition boundaries. QuestDB removes rows only by dropping whole partitions.
 *
 * @param unit the partitioning, or null for a table that is not partitioned
 */
public record Partitions(TimeColumn time, @Nullable PartitionBy unit) {

  public static Partitions of(Scan scan) {
    return new Partitions(scan.followedTime(), scan.relation().partitionBy());
  }

  /** Returns the range of the partition that holds the timestamp. */
  TimeRange around(long timestamp) {
    if (unit == null) {
      return TimeRange.ALL;
    }
    LocalDateTime at = LocalDateTime.ofInstant(time.toInstant(timestamp), ZoneOffset.UTC);
    LocalDateTime day = at.truncatedTo(ChronoUnit.DAYS);
    return switch (unit) {
      case HOUR -> one(ChronoUnit.HOURS, at.truncatedTo(ChronoUnit.HOURS));
      case DAY -> one(ChronoUnit.DAYS, day);
      case WEEK ->
          one(ChronoUnit.WEEKS, day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY)));
      case MONTH -> one(ChronoUnit.MONTHS, day.withDayOfMonth(1));
      case YEAR -> one(ChronoUnit.YEARS, day.withDayOfYear(1));
    };
  }

  private TimeRange one(ChronoUnit length, LocalDateTime start) {
    return time.between(
        start.toInstant(ZoneOffset.UTC), start.plus(1, length).toInstant(ZoneOffset.UTC));
  }

  /** Returns whether the range lies within the partition that holds the timestamp. */
  boolean holds(long timestamp, TimeRange range) {
    return around(timestamp).intersect(range).equals(range);
  }
}
