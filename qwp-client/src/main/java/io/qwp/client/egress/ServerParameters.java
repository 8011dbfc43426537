package io.qwp.client.egress;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server's settings that a writer depends on, and that no released handshake gives.
 *
 * @param rowCap {@code qwp.max.uncommitted.rows}, the open rows of one table at which the server
 *     commits them unasked
 * @param idleTimeout {@code http.net.connection.timeout}, after which it drops a silent connection
 */
public record ServerParameters(OptionalLong rowCap, Optional<Duration> idleTimeout) {
  private static final String ROW_CAP = "qwp.max.uncommitted.rows";
  private static final String IDLE_TIMEOUT = "http.net.connection.timeout";

  /** A value is shown as server.conf spells it, such as {@code 500_000} or {@code 5m}. */
  private static final Pattern VALUE = Pattern.compile("([0-9]{1,18})(ns|us|ms|s|m|h|l|)");

  /**
   * Asks with {@code SHOW PARAMETERS}. A setting that the server does not show is empty.
   *
   * @param queries runs a query, as {@code client::query} does
   * @throws QueryException if the server refuses, as it may for want of a grant
   */
  public static ServerParameters read(Function<Query, QueryResult> queries) {
    String sql =
        "SELECT property_path, value FROM (SHOW PARAMETERS) WHERE property_path IN ('%s', '%s')"
            .formatted(ROW_CAP, IDLE_TIMEOUT);
    Map<String, String> values = new HashMap<>();
    try (QueryResult result = queries.apply(Query.of(sql))) {
      result.forEachRow(row -> values.put(row.getString(0), String.valueOf(row.getString(1))));
    }
    return of(values.getOrDefault(ROW_CAP, ""), values.getOrDefault(IDLE_TIMEOUT, ""));
  }

  static ServerParameters of(String rowCap, String idleTimeout) {
    return new ServerParameters(
        parse(rowCap).stream().mapToLong(value -> Long.parseLong(value.group(1))).findAny(),
        parse(idleTimeout)
            .map(value -> Duration.of(Long.parseLong(value.group(1)), unit(value.group(2)))));
  }

  private static Optional<Matcher> parse(String text) {
    return Optional.of(VALUE.matcher(text.strip().replace("_", "").toLowerCase(Locale.ROOT)))
        .filter(Matcher::matches);
  }

  private static ChronoUnit unit(String suffix) {
    return switch (suffix) {
      case "ns" -> ChronoUnit.NANOS;
      case "us" -> ChronoUnit.MICROS;
      case "s" -> ChronoUnit.SECONDS;
      case "m" -> ChronoUnit.MINUTES;
      case "h" -> ChronoUnit.HOURS;
      default -> ChronoUnit.MILLIS;
    };
  }
}
