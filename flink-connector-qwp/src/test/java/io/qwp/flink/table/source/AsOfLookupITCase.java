package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.SourceTables.create;
import static io.qwp.flink.table.source.SourceTables.declare;
import static io.qwp.flink.testing.SharedCluster.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.testing.SharedCluster;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AsOfLookupITCase {
  private static final String QUOTES =
      create(
          "sym SYMBOL, bid INT, ts TIMESTAMP_NS",
          "'A', 1, 100",
          "'B', 2, 150",
          "'A', 3, 900",
          "'A', 4, 9000000000");
  private static final String TRADES =
      create(
          "id INT, sym SYMBOL, ts TIMESTAMP_NS",
          "1, 'A', 99",
          "2, 'A', 100",
          "3, 'A', 899",
          "4, 'B', 900",
          "5, NULL, 900",
          "6, 'A', 5000000000");
  private static final String JOIN =
      "FROM trades t LEFT JOIN quotes FOR SYSTEM_TIME AS OF t.seen q ON q.sym = t.sym";

  private static final String JOIN_ON_TIME = "SELECT q.bid " + JOIN + " AND q.as_of = ";

  @ParameterizedTest
  @CsvSource({"STREAMING, true", "BATCH, true", "STREAMING, false"})
  void findsTheQuoteAtATradesTimeToTheNanosecond(RuntimeExecutionMode mode, boolean async) {
    TableEnvironment tables = tables(mode, "lookup.async=" + async, "lookup.as-of-tolerance=1 s");

    assertThat(
            rows(
                tables,
                "SELECT t.id, q.bid, q.as_of %s AND q.as_of = t.ts UNION ALL SELECT -t.id, q.bid, q.ts %1$s AND q.as_of = t.ts WHERE q.bid < 2"
                    .formatted(JOIN)))
        .containsExactlyInAnyOrder(
            Row.of(1, null, null),
            Row.of(2, 1, nanos(100)),
            Row.of(3, 1, nanos(899)),
            Row.of(4, 2, nanos(900)),
            Row.of(5, null, null),
            Row.of(6, null, null),
            Row.of(-2, 1, nanos(100)),
            Row.of(-3, 1, nanos(100)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lookup.async=true         | SELECT * FROM quotes                      | can only be joined
          lookup.async=true         | SELECT q.bid $join                        | needs an equality with 'as_of'
          lookup.async=true         | SELECT q.bid $join AND q.as_of <= t.ts    | needs an equality with 'as_of'
          lookup.cache=FULL         | SELECT q.bid $join AND q.as_of = t.ts     | A full cache cannot
          lookup.as-of-column=bid   | SELECT q.bid $join AND q.as_of = t.ts     | not declared as a timestamp
          """)
  void refusesWhatItCannotAnswer(String option, String query, String message) {
    TableEnvironment tables = tables(RuntimeExecutionMode.STREAMING, option);

    assertThatThrownBy(() -> tables.explainSql(query.replace("$join", JOIN)))
        .hasStackTraceContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          TIMESTAMP(9)     | time-zone=America/New_York | t.ts                                             | 4
          TIMESTAMP(9)     | time-zone=Asia/Tokyo       | TIMESTAMP '1970-01-01 09:00:00.000000899'        | 1
          TIMESTAMP(9)     | time-zone=UTC              | TIMESTAMP '1970-01-01 00:00:00.000000900'        | 3
          TIMESTAMP_LTZ(9) | lookup.async=true          | TIMESTAMPADD(SECOND, -10, t.ts)                  | 1
          TIMESTAMP_LTZ(9) | lookup.async=true          | CAST(TIMESTAMP '1969-12-31 19:00:01' AS TIMESTAMP_LTZ(9)) | 3
          """)
  void findsTheSameInstantInASessionOutsideUtc(String type, String option, String time, int bid) {
    assertThat(rows(inNewYork(type, option), JOIN_ON_TIME + time)).containsExactly(Row.of(bid));
  }

  @Test
  void refusesALocalTimeOfNoKnownZoneAndAConstantOfAnotherType() {
    assertThatThrownBy(
            () -> inNewYork("TIMESTAMP(9)", "lookup.async=true").explainSql(JOIN_ON_TIME + "t.ts"))
        .hasStackTraceContaining("without a zone and the session is in America/New_York");
    assertThatThrownBy(
            () ->
                inNewYork("TIMESTAMP_LTZ(9)", "lookup.async=true")
                    .explainSql(JOIN_ON_TIME + "TIMESTAMP '1970-01-01 00:00:00'"))
        .hasStackTraceContaining("that column's type, TIMESTAMP_LTZ(9)")
        .hasStackTraceContaining("use TIMESTAMPADD");
  }

  /** A session with one trade, ten seconds after the first quote. */
  private static TableEnvironment inNewYork(String timeType, String option) {
    TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 1);
    tables.getConfig().set("table.local-time-zone", "America/New_York");
    declare(
        tables,
        "trades",
        "sym STRING, ts TIMESTAMP_LTZ(9), seen AS PROCTIME()",
        "table-name=" + create("sym SYMBOL, ts TIMESTAMP_NS", "'A', 10000000100"));
    declare(
        tables,
        "quotes",
        "sym STRING, bid INT, as_of " + timeType,
        "table-name=" + QUOTES,
        "lookup.as-of-column=as_of",
        "lookup.as-of-max-wait=0",
        option);
    return tables;
  }

  private static TableEnvironment tables(RuntimeExecutionMode mode, String... options) {
    TableEnvironment tables = SharedCluster.tables(mode, 1);
    declare(
        tables,
        "trades",
        "id INT, sym STRING, ts TIMESTAMP_LTZ(9), seen AS PROCTIME()",
        "table-name=" + TRADES);
    declare(
        tables,
        "quotes",
        "sym STRING, as_of TIMESTAMP_LTZ(9), bid INT NOT NULL, ts TIMESTAMP_LTZ(9)",
        Stream.concat(
                Stream.of("table-name=" + QUOTES, "lookup.as-of-column=as_of"), Stream.of(options))
            .toArray(String[]::new));
    return tables;
  }

  private static Instant nanos(long sinceEpoch) {
    return Instant.EPOCH.plusNanos(sinceEpoch);
  }
}
