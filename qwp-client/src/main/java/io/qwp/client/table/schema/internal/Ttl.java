package io.qwp.client.table.schema.internal;

import io.qwp.client.table.schema.PartitionBy;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How long a table keeps its rows. It is not a Duration, because months and years have no fixed
 * length.
 */
public record Ttl(int amount, PartitionBy unit) implements Serializable {
  private static final Pattern TEXT = Pattern.compile("(\\d{1,6})\\s*([a-z]+)");

  public Ttl {
    if (amount < 1) {
      throw new IllegalArgumentException("a TTL is at least 1 hour, but got " + amount);
    }
  }

  /** Reads forms such as {@code 12h}, {@code 30 days} and {@code 3 MONTHS}. */
  public static Ttl parse(String text) {
    Matcher parts = TEXT.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw unreadable(text);
    }
    // A bare "m" is refused: it means minutes to Flink and months to QuestDB.
    PartitionBy unit =
        switch (parts.group(2)) {
          case "h", "hour", "hours" -> PartitionBy.HOUR;
          case "d", "day", "days" -> PartitionBy.DAY;
          case "w", "week", "weeks" -> PartitionBy.WEEK;
          case "month", "months" -> PartitionBy.MONTH;
          case "y", "year", "years" -> PartitionBy.YEAR;
          default -> throw unreadable(text);
        };
    return new Ttl(Integer.parseInt(parts.group(1)), unit);
  }

  private static IllegalArgumentException unreadable(String text) {
    return new IllegalArgumentException(
        "'%s' is not a TTL: expected whole hours, days, weeks, months or years, such as '30 days'"
            .formatted(text));
  }

  /**
   * Whether QuestDB accepts this TTL with this partitioning. The TTL must be a whole number of
   * partitions.
   */
  boolean fits(PartitionBy partition) {
    if (months(unit) > 0) {
      return months(partition) == 0 || (long) amount * months(unit) % months(partition) == 0;
    }
    return hours(partition) > 0 && (long) amount * hours(unit) % hours(partition) == 0;
  }

  private static int hours(PartitionBy unit) {
    return switch (unit) {
      case HOUR -> 1;
      case DAY -> 24;
      case WEEK -> 7 * 24;
      case MONTH, YEAR -> 0;
    };
  }

  private static int months(PartitionBy unit) {
    return switch (unit) {
      case HOUR, DAY, WEEK -> 0;
      case MONTH -> 1;
      case YEAR -> 12;
    };
  }

  /** The TTL as SQL. */
  @Override
  public String toString() {
    return amount + " " + unit + (amount == 1 ? "" : "S");
  }
}
