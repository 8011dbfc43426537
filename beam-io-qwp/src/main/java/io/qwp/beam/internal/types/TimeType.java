package io.qwp.beam.internal.types;

import io.qwp.client.table.schema.ColumnType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.schemas.logicaltypes.MicrosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.schemas.logicaltypes.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * Converts between one of Beam's many time types and {@link Instant}. Local dates and times are
 * taken to be in UTC.
 */
public record TimeType(
    Duration resolution,
    ColumnType newColumn,
    Function<Object, Instant> toInstant,
    Function<Instant, Object> fromInstant) {

  private static final Duration NANO = Duration.ofNanos(1);
  private static final Duration MICRO = Duration.ofNanos(1000);

  private static final TimeType JODA =
      new TimeType(
          Duration.ofMillis(1),
          ColumnType.TIMESTAMP,
          value -> Instant.ofEpochMilli(((org.joda.time.ReadableInstant) value).getMillis()),
          time -> org.joda.time.Instant.ofEpochMilli(time.toEpochMilli()));

  private static final TimeType LOCAL_DATE =
      new TimeType(
          Duration.ofDays(1),
          ColumnType.DATE,
          value -> ((LocalDate) value).atStartOfDay().toInstant(ZoneOffset.UTC),
          time -> LocalDate.ofInstant(time, ZoneOffset.UTC));

  private static final TimeType LOCAL_DATE_TIME =
      new TimeType(
          NANO,
          ColumnType.TIMESTAMP_NS,
          value -> ((LocalDateTime) value).toInstant(ZoneOffset.UTC),
          time -> LocalDateTime.ofInstant(time, ZoneOffset.UTC));

  /** Returns null if the type is not a time. */
  public static @Nullable TimeType of(FieldType type) {
    LogicalType<?, ?> logical = type.getLogicalType();
    if (type.getTypeName() == TypeName.DATETIME) {
      return JODA;
    } else if (logical instanceof Timestamp timestamp) {
      return instants(Duration.ofNanos((long) Math.pow(10, 9 - timestamp.getArgument())));
    } else if (logical instanceof MicrosInstant) {
      return instants(MICRO);
    } else if (logical instanceof NanosInstant) {
      return instants(NANO);
    } else if (type.isLogicalType(SqlTypes.DATETIME.getIdentifier())) {
      return LOCAL_DATE_TIME;
    }
    return type.isLogicalType(SqlTypes.DATE.getIdentifier()) ? LOCAL_DATE : null;
  }

  private static TimeType instants(Duration resolution) {
    ColumnType column =
        resolution.compareTo(MICRO) < 0 ? ColumnType.TIMESTAMP_NS : ColumnType.TIMESTAMP;
    return new TimeType(resolution, column, value -> (Instant) value, time -> time);
  }

  /** Truncates a time to the precision of this type. */
  public Instant floor(Instant time) {
    long seconds = resolution.getSeconds();
    return seconds > 0
        ? Instant.ofEpochSecond(
            time.getEpochSecond() - Math.floorMod(time.getEpochSecond(), seconds))
        : time.minusNanos(time.getNano() % resolution.getNano());
  }
}
