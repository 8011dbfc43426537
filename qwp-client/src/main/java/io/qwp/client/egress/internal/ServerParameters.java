package io.qwp.client.egress.internal;

import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.internal.concurrent.Backoff;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server settings that a writer depends on. No released server sends them in the handshake.
 *
 * @param rowCap {@code qwp.max.uncommitted.rows}, the number of uncommitted rows at which the
 *     server commits a table by itself
 * @param idleTimeout {@code http.net.connection.timeout}, after which it closes an idle connection
 */
public record ServerParameters(OptionalLong rowCap, Optional<Duration> idleTimeout) {
  private static final String ROW_CAP = "qwp.max.uncommitted.rows";
  private static final String IDLE_TIMEOUT = "http.net.connection.timeout";

  private static final int MAX_ATTEMPTS = 8;

  /**
   * Lets one thread of this JVM query at a time. The wait for it is limited, in case that thread's
   * server hangs.
   */
  private static final Lock TURN = new ReentrantLock();

  private static final long TURN_WAIT_MILLIS = 2000;

  /** A value is shown as server.conf spells it, such as {@code 500_000} or {@code 5m}. */
  private static final Pattern VALUE = Pattern.compile("([0-9]{1,18})(ns|us|ms|s|m|h|l|)");

  /**
   * Asks with {@code SHOW PARAMETERS}. A setting that the server does not show is empty.
   *
   * @param queries runs a query, as {@code client::query} does
   * @throws QueryException if the server refuses, as it may for want of a grant
   */
  public static ServerParameters read(Function<Query, QueryResult> queries) {
    boolean locked = awaitTurn();
    try {
      Map<String, String> values = askUntilConfirmed(queries);
      return of(values.getOrDefault(ROW_CAP, ""), values.getOrDefault(IDLE_TIMEOUT, ""));
    } finally {
      if (locked) {
        TURN.unlock();
      }
    }
  }

  private static boolean awaitTurn() {
    try {
      return TURN.tryLock(TURN_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting to read the server's parameters", e);
    }
  }

  /**
   * Repeats the query until the same complete answer comes twice. QuestDB's SHOW PARAMETERS cursors
   * share one iterator, so two at once can fail, skip a setting, or return another setting's value.
   */
  private static Map<String, String> askUntilConfirmed(Function<Query, QueryResult> queries) {
    Backoff backoff = new Backoff(8, 128, MAX_ATTEMPTS, 0);
    Map<String, String> best = Map.of();
    QueryException failure = null;
    do {
      try {
        Map<String, String> answer = ask(queries);
        if (isWhole(answer)) {
          best = answer;
          if (answer.equals(ask(queries))) {
            return answer;
          }
        } else if (!isWhole(best)) {
          best = answer;
        }
        failure = null;
      } catch (QueryException e) {
        if (e.status() != ServerStatus.INTERNAL_ERROR) {
          throw e;
        }
        failure = e;
      }
    } while (backoff.pause());
    if (failure != null && !isWhole(best)) {
      throw failure;
    }
    return best;
  }

  private static boolean isWhole(Map<String, String> answer) {
    return answer.containsKey(ROW_CAP) && answer.containsKey(IDLE_TIMEOUT);
  }

  private static Map<String, String> ask(Function<Query, QueryResult> queries) {
    String sql =
        "SELECT property_path, value FROM (SHOW PARAMETERS) WHERE property_path IN ('%s', '%s')"
            .formatted(ROW_CAP, IDLE_TIMEOUT);
    Map<String, String> values = new HashMap<>();
    try (QueryResult result = queries.apply(Query.of(sql))) {
      result.forEachRow(row -> values.put(row.getString(0), String.valueOf(row.getString(1))));
    }
    return values;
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
