package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.BadRowException;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesignatedTimestampITCase {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("designated");

  private WriteSpec.Builder<Consumer<RowWriter>> spec(String columns) {
    return Fields.spec(server.url(), table, columns).exactlyOnce(false);
  }

  /** For each value, the stored time or the reason why its row is bad. */
  private List<String> outcomes(WriteSpec.Builder<Consumer<RowWriter>> spec, Object... values) {
    List<String> outcomes = new ArrayList<>();
    try (BundleWriter<Consumer<RowWriter>> writer =
        new BundleWriter<>(spec.timestampColumn("t").build(), WriteListener.NONE)) {
      for (Object value : values) {
        int id = outcomes.size();
        try {
          writer.write(row -> put(row, id, value));
          outcomes.add("not stored");
        } catch (BadRowException e) {
          outcomes.add(e.getMessage());
        }
      }
      writer.commit();
    }
    server
        .rows(table, "SELECT id, t FROM " + table)
        .forEach(row -> outcomes.set(((Long) row.get(0)).intValue(), (String) row.get(1)));
    return outcomes;
  }

  private static void put(RowWriter row, int id, Object value) {
    row.putLong(0, id);
    if (value instanceof Long count) {
      row.putLong(1, count);
    } else if (value instanceof Double count) {
      row.putDouble(1, count);
    } else if (value instanceof BigDecimal count) {
      row.putDecimal(1, count);
    } else {
      row.putString(1, (String) value);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v LONG                                          |        | timestamp
          timestamp VARCHAR                               |        | _qwp_timestamp
          born DATE, t TIMESTAMP                          |        | t
          day DATE                                        |        | day
          a TIMESTAMP, Timestamp TIMESTAMP                |        | Timestamp
          window_end TIMESTAMP, WINDOW_START TIMESTAMP    |        | WINDOW_START
          k LONG, a TIMESTAMP, b TIMESTAMP                | k, b   | b
          k LONG, updated TIMESTAMP                       | k      | _qwp_epoch
          a TIMESTAMP, b TIMESTAMP                        |        |
          a DATE, b DATE                                  |        |
          a TIMESTAMP, b TIMESTAMP                        | a, b   |
          window_start TIMESTAMP, last_trade TIMESTAMP    |        |
          """)
  void aNewTableTakesTheRowsTimeAndNeverGuesses(String columns, String key, String designated) {
    WriteSpec<?> spec = spec(columns).primaryKey(NameList.parse(key == null ? "" : key)).build();

    if (designated != null) {
      assertThat(spec.newTable(table).timestampColumn()).isEqualTo(designated);
    } else {
      assertThatThrownBy(spec::checkTimestamp).hasMessageContaining("one in 'timestamp column'");
    }
  }

  @Test
  void anExistingTableDecidesButNotForTheClock() {
    server.execute(
        "CREATE TABLE " + table + " (a TIMESTAMP, b TIMESTAMP) TIMESTAMP(b) PARTITION BY DAY WAL");

    spec("a TIMESTAMP, b TIMESTAMP").build().checkTimestamp();
    assertThatThrownBy(() -> Fields.commit(spec("a TIMESTAMP")))
        .hasMessageContaining("their time 'a' has a column of its own")
        .hasMessageContaining("'now()'");
    assertThatThrownBy(() -> Fields.commit(spec("b LONG")))
        .hasMessageContaining("say what it counts with 'timestamp unit'");
    assertThatThrownBy(() -> Fields.commit(spec("k LONG, b TIMESTAMP").primaryKey(List.of("k"))))
        .hasMessageContaining("'b', which is not in the primary key");
  }

  @Test
  void aComputedEventTimeIsNotPassedOver() {
    assertThatThrownBy(
            () -> spec("ms LONG, other TIMESTAMP").eventTimeColumn("t").build().checkTimestamp())
        .hasMessageContaining("The event time 't' is computed");
  }

  @ParameterizedTest
  @CsvSource({
    "s, 0, 2023-11-14T22:13:20.000000Z",
    "MS, 1, 2023-11-14T22:13:20.123000Z",
    "micros, 2, 2023-11-14T22:13:20.123456Z",
    "ns, 3, 2023-11-14T22:13:20.123456789Z"
  })
  void aNumberIsTakenOnlyInTheUnitThatItsSizeFits(String unit, int fitting, String stored) {
    List<String> outcomes =
        outcomes(
            spec("id INT, t LONG").timestampUnit(EpochUnit.parse(unit)),
            1_700_000_000L,
            1_700_000_000_123L,
            1_700_000_000_123_456L,
            1_700_000_000_123_456_789L,
            0L,
            Long.MIN_VALUE);

    assertThat(outcomes.set(fitting, "not a time from 1971")).isEqualTo(stored);
    assertThat(outcomes).allMatch(outcome -> outcome.contains("not a time from 1971"));
    assertThat(outcomes.get(fitting == 1 ? 0 : 1))
        .contains("that of a time in " + (fitting == 1 ? "'s'" : "'ms'"));
  }

  @Test
  void fractionsOfAUnitAreKept() {
    assertThat(
            outcomes(
                spec("id INT, t DOUBLE").timestampUnit(EpochUnit.SECONDS),
                1_700_000_000.1234567,
                new BigDecimal("1700000000.1234567891"),
                new BigDecimal("1E+999999999"),
                Double.NaN))
        .satisfiesExactly(
            time -> assertThat(time).isEqualTo("2023-11-14T22:13:20.123456700Z"),
            reason -> assertThat(reason).contains("'time-precision'"),
            reason -> assertThat(reason).contains("not a time from 1971"),
            reason -> assertThat(reason).contains("not a time"));
  }

  @Test
  void textIsTakenAsPeopleWriteIt() {
    assertThat(
            outcomes(
                spec("id INT, t VARCHAR").timeZone(BERLIN).timestampUnit(EpochUnit.MILLISECONDS),
                "2024-07-01T10:00:00Z",
                " 2024-07-01  10:00:00.000 utc ",
                "2024-07-01t15:30+05:30",
                "2024-07-01 08:00:00-0200",
                "2024-07-01 11:00:00+01",
                "2024-07-01T12:00+02:00[Europe/Berlin]",
                "2024-07-01 12:00:00",
                "1719828000000"))
        .containsOnly("2024-07-01T10:00:00.000000000Z");
  }

  @Test
  void textThatIsNoCertainInstantIsABadRow() {
    assertThat(
            outcomes(
                spec("id INT, t VARCHAR").sessionZone(BERLIN),
                "2024-07-01 12:00:00",
                "01/07/2024",
                "2024-02-30T00:00:00Z",
                "1719828000000",
                "+999999999-01-01T00:00:00Z"))
        .zipSatisfy(
            List.of("'time zone'", "not a time", "not a time", "'timestamp unit'", "out of range"),
            (outcome, reason) -> assertThat(outcome).contains(reason));
  }

  @Test
  void aTimeThatTheClocksSkipIsLossyButTheEndOfAWindowIsNot() {
    assertThat(
            outcomes(
                spec("id INT, t VARCHAR").timeZone(BERLIN), "2024-03-31 02:00", "2024-03-31 02:30"))
        .satisfiesExactly(
            time -> assertThat(time).isEqualTo("2024-03-31T01:00:00.000000000Z"),
            reason -> assertThat(reason).contains("'skipped-time'"));
  }
}
