package io.qwp.client.table.value.internal;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Parses times and time zones from options and text fields. Invalid text throws {@link
 * IllegalArgumentException}.
 */
public final class TimeParser {
  private static final int DATE_LENGTH = "2024-01-31".length();

  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalEnd()
          .appendPattern("[ ][XXX][XX][X]['['VV']']")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TimeParser() {}

  /**
   * Takes an ISO 8601 date, and any time of day and offset after a {@code T} or spaces.
   *
   * @return an {@link Instant}, or a {@link LocalDateTime} if the text has no offset
   */
  public static TemporalAccessor parse(String text) {
    try {
      TemporalAccessor time = FORMAT.parse(normalize(text.strip()));
      return time.query(TemporalQueries.zone()) == null
          ? LocalDateTime.from(time)
          : Instant.from(time);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'%.80s' is not a time such as 2024-01-31, 2024-01-31 09:30:00 or 2024-01-31T09:30:00.5+01:00"
              .formatted(text),
          e);
    }
  }

  /** As {@link #parse}, where a time with no offset is in UTC, as QuestDB's own are. */
  public static Instant parseInstant(String text) {
    TemporalAccessor time = parse(text);
    return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
  }

  /** How a time of day is stored: as text that sorts in time order. */
  public static String format(LocalTime time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /** Takes a region such as {@code Europe/Berlin} in any letter case, or an offset. */
  public static ZoneId zone(String text) {
    String name = text.strip();
    String id =
        ZoneId.getAvailableZoneIds().stream()
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElse(name.toUpperCase(Locale.ROOT));
    try {
      return ZoneId.of(id);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'%.80s' is not a time zone such as UTC, Europe/Berlin or +05:30".formatted(text), e);
    }
  }

  public static boolean isUtc(@Nullable ZoneId zone) {
    return zone != null && zone.normalized().equals(ZoneOffset.UTC);
  }

  private static String normalize(String text) {
    String iso = text;
    if (iso.length() > DATE_LENGTH && Character.isWhitespace(iso.charAt(DATE_LENGTH))) {
      String rest = iso.substring(DATE_LENGTH).stripLeading();
      iso = iso.substring(0, DATE_LENGTH) + (Character.isDigit(rest.charAt(0)) ? "T" : "") + rest;
    }
    int utc = iso.length() - "UTC".length();
    return iso.regionMatches(true, utc, "UTC", 0, 3) ? iso.substring(0, utc) + "Z" : iso;
  }
}
