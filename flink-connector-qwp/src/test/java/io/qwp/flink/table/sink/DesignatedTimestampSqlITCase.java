package io.qwp.flink.table.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class DesignatedTimestampSqlITCase extends SqlJobs {
  private static final String EPOCH_COLUMNS =
      "v DOUBLE, ms BIGINT, ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts AS ts";

  private Object designated() {
    return stored("SELECT designatedTimestamp FROM tables() WHERE table_name = '%s'").get(0).get(0);
  }

  @Test
  void aWatermarkComputedFromANumberAsksForTheNumber() throws Exception {
    declare(EPOCH_COLUMNS);
    assertThatThrownBy(() -> insert("VALUES (1.0, 1700000000000)"))
        .hasStackTraceContaining("The event time 'ts' is computed")
        .hasStackTraceContaining("'timestamp-unit'");

    declare(EPOCH_COLUMNS, "timestamp-column=ms", "timestamp-unit=ms");
    insert("VALUES (1.0, 1700000000000)");

    assertThat(designated()).isEqualTo("ms");
    assertThat(stored("SELECT ms FROM %s")).containsExactly(List.of("2023-11-14T22:13:20.000000Z"));
    assertThat(select("SELECT ms FROM t WHERE ms < 1700000000001"))
        .containsExactly(Row.of(1_700_000_000_000L));
  }

  @Test
  void aWatermarkThatIsOnlyACastStandsForItsColumn() throws Exception {
    declare(
        "a TIMESTAMP_LTZ(6), b TIMESTAMP_LTZ(6), rt AS CAST(b AS TIMESTAMP_LTZ(3)), WATERMARK FOR rt AS rt");

    insert("SELECT CURRENT_TIMESTAMP, CURRENT_TIMESTAMP");

    assertThat(designated()).isEqualTo("b");
  }

  @Test
  void textInANestedRowGivesTheTimestampAndReadsBackAsAnInstant() throws Exception {
    declare("meta ROW<sent STRING, n INT>", "timestamp-column=meta.sent");

    insert("SELECT ROW('2024-01-01 01:00:00+01:00', 1)");

    assertThat(select("SELECT * FROM t"))
        .containsExactly(Row.of(Row.of("2024-01-01T00:00:00Z", 1)));
  }

  @Test
  void aWindowOutsideUtcNeedsItsZoneAndIsThenStoredAsTheInstantThatItIs() throws Exception {
    tables.getConfig().setLocalTimeZone(ZoneId.of("Europe/Berlin"));
    tables.executeSql(
        """
        CREATE TABLE trades (n INT, ts AS TO_TIMESTAMP_LTZ(1798797600000 + n, 3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '1')
        """);
    String columns = "window_start TIMESTAMP(3), window_end TIMESTAMP(3), c BIGINT";
    String windows =
        """
        SELECT window_start, window_end, COUNT(*)
        FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end
        """;
    declare(columns);
    assertThatThrownBy(() -> tables.explainSql("INSERT INTO t " + windows))
        .hasStackTraceContaining("the session is in Europe/Berlin")
        .hasStackTraceContaining("'time-zone'");

    declare(columns, "time-zone=europe/berlin");
    insert(windows);

    assertThat(designated()).isEqualTo("window_start");
    assertThat(stored("SELECT window_start, window_end FROM %s"))
        .containsExactly(List.of("2027-01-01T10:00:00.000000Z", "2027-01-01T10:01:00.000000Z"));
    assertThat(
            select(
                "SELECT window_end FROM t WHERE window_start >= TIMESTAMP '2027-01-01 11:00:00'"))
        .containsExactly(Row.of(LocalDateTime.parse("2027-01-01T11:01")));
  }

  @Test
  void aNumberThatCannotBeReadBackSaysWhy() {
    server.execute("CREATE TABLE " + table + " (ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
    server.execute("INSERT INTO " + table + " VALUES (1767243600000001)");

    declare("sent BIGINT", "timestamp-column=sent", "timestamp-unit=ms");
    assertThatThrownBy(() -> select("SELECT * FROM t"))
        .hasStackTraceContaining("rename both the declared column and the setting to 'ts'");
    declare("ts BIGINT", "timestamp-column=ts", "timestamp-unit=ms");
    assertThatThrownBy(() -> select("SELECT * FROM t"))
        .hasStackTraceContaining("finer than the 'timestamp-unit' 'ms'");
  }
}
