package io.qwp.client.table.scan.internal.query;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.ColumnType;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The column by which a relation is split, ordered and resumed.
 *
 * @param nanos whether it counts nanoseconds rather than microseconds
 * @param designated whether it is a stored table's designated timestamp, which is never NULL
 */
public record TimeColumn(String name, boolean nanos, boolean designated) implements Serializable {

  /** Returns a row's timestamp, or {@link Long#MIN_VALUE} for NULL. */
  public static long valueAt(ColumnView times, int row) {
    return times.isNull(row) ? Long.MIN_VALUE : times.getLong(row);
  }

  public long toEpochMillis(long time) {
    return nanos ? Math.floorDiv(time, 1_000_000) : Math.floorDiv(time, 1_000);
  }

  public Instant toInstant(long time) {
    return Instant.EPOCH.plus(time, unit().toChronoUnit());
  }

  /** Converts an inclusive start and an exclusive end to a range. Null means unbounded. */
  public TimeRange between(@Nullable Instant start, @Nullable Instant end) {
    return new TimeRange(
        start == null ? Long.MIN_VALUE : ceiling(start),
        end == null ? Long.MAX_VALUE : ceiling(end));
  }

  /** Rounds an instant up to the column's unit, saturating at the limits of {@code long}. */
  private long ceiling(Instant instant) {
    long time = toUnits(Duration.ofSeconds(instant.getEpochSecond(), instant.getNano()));
    return time != Long.MAX_VALUE && toInstant(time).isBefore(instant) ? time + 1 : time;
  }

  public long toUnits(Duration duration) {
    return unit().convert(duration);
  }

  /** Returns the SQL conditions that select the range, which are none if it is unbounded. */
  List<String> conditions(TimeRange range) {
    if (range.isEmpty()) {
      return List.of(Filter.NOTHING.sql());
    }
    String column = Sql.identifier(name);
    ColumnType type = nanos ? ColumnType.TIMESTAMP_NS : ColumnType.TIMESTAMP;
    boolean bounded = range.from() != Long.MIN_VALUE;
    List<String> conditions = new ArrayList<>();
    if (bounded) {
      conditions.add(column + " >= " + literal(range.from(), type));
    }
    if (range.to() != Long.MAX_VALUE) {
      String below = column + " < " + literal(range.to(), type);
      conditions.add(bounded || designated ? below : "(" + below + " OR " + column + " IS NULL)");
    }
    return conditions;
  }

  /**
   * Returns a filter for the rows at the given timestamps, which the server finds without a scan.
   */
  public Filter isAnyOf(long[] times) {
    ColumnType type = nanos ? ColumnType.TIMESTAMP_NS : ColumnType.TIMESTAMP;
    return Filter.exactly(
        Arrays.stream(times)
            .mapToObj(time -> literal(time, type))
            .collect(Collectors.joining(", ", Sql.identifier(name) + " IN (", ")")));
  }

  /**
   * Writes a timestamp with an explicit cast, because the server refuses some bare numbers and
   * reads others as a year.
   */
  static String literal(long time, ColumnType type) {
    return "cast(" + time + "L AS " + type + ")";
  }

  private TimeUnit unit() {
    return nanos ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
  }
}
