package io.qwp.client.table.lookup.internal;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.schema.ColumnType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the {@code ASOF JOIN} query that answers a batch of probes.
 *
 * <p>The probes are sent as bind parameters, so the server compiles the query only once. {@code $1}
 * holds one fixed-width record of decimal digits for each probe: its time, then the offset and
 * length of each key in UTF-16 units. {@code $2} holds the text of all keys, and {@code $3} the
 * number of probes.
 */
final class AsOfJoin {
  static final int MAX_PROBES = 512;

  /** The result column that holds the number of the probe, counted from 1. */
  static final String PROBE = "_qwp_probe";

  private static final int TIME_DIGITS = 19;
  private static final int OFFSET_DIGITS = 10;
  private static final String ZEROS = "0".repeat(TIME_DIGITS);

  /**
   * Wraps the binds in an aggregate, so that the server decodes them once instead of once for each
   * substring.
   */
  private static final String DECODED_BINDS =
      "(SELECT first($1::STRING) numbers, first($2::STRING) texts FROM long_sequence(1))";

  /** A probe in the form that is sent to the server. Its time is in the table's unit. */
  record Encoded(int position, long time, List<String> key) {}

  private AsOfJoin() {}

  /** Returns the query, which yields one row for each probe that has a match. */
  static String sql(AsOfSpec spec) {
    List<KeyColumn> keys = spec.keys();
    int width = TIME_DIGITS + keys.size() * 2 * OFFSET_DIGITS;
    ColumnType timeType = spec.time().nanos() ? ColumnType.TIMESTAMP_NS : ColumnType.TIMESTAMP;
    List<String> fields = new ArrayList<>();
    fields.add("x " + PROBE);
    fields.add("cast(%s AS %s) t".formatted(number(width, 0, TIME_DIGITS, "LONG"), timeType));
    List<String> equalities = new ArrayList<>();
    List<String> matched = new ArrayList<>(List.of(isNotNull(spec.time().name())));
    for (int i = 0; i < keys.size(); i++) {
      int at = TIME_DIGITS + i * 2 * OFFSET_DIGITS;
      String text =
          "substring(texts, %s, %s)"
              .formatted(
                  number(width, at, OFFSET_DIGITS, "INT"),
                  number(width, at + OFFSET_DIGITS, OFFSET_DIGITS, "INT"));
      fields.add(keys.get(i).fromText(text) + " k" + i);
      equalities.add("q.%s = p.k%d".formatted(Sql.identifier(keys.get(i).name()), i));
      if (keys.get(i).hasNullSpelling()) {
        matched.add(isNotNull(keys.get(i).name()));
      }
    }
    // no_covering is needed because a covering index can return NULL for its columns. The hint
    // asof_dense would be faster for probes that are close in time, but in QuestDB 9.3.4 it
    // misses rows when a cached plan runs again.
    return "SELECT /*+ no_covering asof_index(p q) */ p.%s, q.* FROM ((SELECT %s FROM %s CROSS JOIN long_sequence(%d) LIMIT $3) TIMESTAMP(t)) p ASOF JOIN %s q%s%s WHERE %s"
        .formatted(
            PROBE,
            String.join(", ", fields),
            DECODED_BINDS,
            MAX_PROBES,
            candidates(spec),
            equalities.isEmpty() ? "" : " ON " + String.join(" AND ", equalities),
            toleranceClause(spec),
            String.join(" AND ", matched));
  }

  /** Returns the bind values for a batch of probes, which must be sorted by time. */
  static List<Object> binds(List<Encoded> probes) {
    StringBuilder numbers = new StringBuilder();
    StringBuilder texts = new StringBuilder();
    for (Encoded probe : probes) {
      append(numbers, probe.time(), TIME_DIGITS);
      for (String key : probe.key()) {
        append(numbers, texts.length() + 1, OFFSET_DIGITS);
        append(numbers, key.length(), OFFSET_DIGITS);
        texts.append(key);
      }
    }
    return List.of(numbers.toString(), texts.toString(), (long) probes.size());
  }

  private static String isNotNull(String column) {
    return "q." + Sql.identifier(column) + " IS NOT NULL";
  }

  private static String number(int width, int at, int digits, String type) {
    return "cast(substring(numbers, cast((x - 1) * %d + %d AS INT), %d) AS %s)"
        .formatted(width, at + 1, digits, type);
  }

  private static void append(StringBuilder numbers, long value, int digits) {
    String text = Long.toString(value);
    numbers.append(ZEROS, text.length(), digits).append(text);
  }

  private static String candidates(AsOfSpec spec) {
    String table = Sql.identifier(spec.scan().relation().name());
    Filter filter = spec.scan().filter();
    return filter.passesAll()
        ? table
        : "(SELECT * FROM %s WHERE %s)".formatted(table, filter.sql());
  }

  /**
   * The tolerance is rounded up to seconds, which is enough to shorten the server's search. The
   * reader then applies the exact value.
   */
  private static String toleranceClause(AsOfSpec spec) {
    Duration tolerance = spec.tolerance();
    return tolerance == null || tolerance.toSeconds() >= Integer.MAX_VALUE
        ? ""
        : " TOLERANCE " + (tolerance.toSeconds() + 1) + "s";
  }
}
