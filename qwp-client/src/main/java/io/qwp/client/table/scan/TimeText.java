package io.qwp.client.table.scan;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** Reads a time as people type it. A time with no zone is in UTC, as QuestDB's own are. */
public final class TimeText {
  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalEnd()
          .appendPattern("[ ][XXX][XX][X]['UTC']")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TimeText() {}

  /** Takes an ISO 8601 date, and any time of day and offset after a {@code T} or spaces. */
  public static Instant parse(String text) {
    try {
      TemporalAccessor time =
          FORMAT.parseBest(
              text.strip().replaceFirst("(?<=-\\d\\d)\\s+(?=\\d)", "T"),
              ZonedDateTime::from,
              LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.toInstant(ZoneOffset.UTC)
          : Instant.from(time);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'%s' is not a time such as 2024-01-31, 2024-01-31 09:30:00 or 2024-01-31T09:30:00.5+01:00"
              .formatted(text),
          e);
    }
  }
}
