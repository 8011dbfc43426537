package io.qwp.flink.table.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.sink.SinkCluster;
import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QwpTableSinkITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("sql");
  private TableEnvironment tables =
      StreamTableEnvironment.create(SinkCluster.env("execution.checkpointing.interval", "100 ms"));

  @BeforeEach
  void useUtc() {
    tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
  }

  private void create(String columns, String options) {
    tables.executeSql(
        "CREATE TABLE %s (%s) WITH ('connector' = 'qwp', 'url' = '%s' %s)"
            .formatted(table, columns, server.url(), options));
  }

  private void insert(String rest) throws Exception {
    tables.executeSql("INSERT INTO " + table + " " + rest).await();
  }

  /** The ids from 0, with a key out of three and a time that advances a second with each. */
  private void createInput(int rows) {
    tables.executeSql(
        """
        CREATE TABLE input (
          id INT,
          k AS 'k' || CAST(MOD(id, 3) AS STRING),
          ts AS TIMESTAMPADD(SECOND, id, TIMESTAMP '2024-01-01 00:00:00.000'),
          WATERMARK FOR ts AS ts
        ) WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence', 'fields.id.start' = '0', 'fields.id.end' = '%d')
        """
            .formatted(rows - 1));
  }

  private List<List<Object>> rows(String columns, String order) {
    return server.rows(table, "SELECT " + columns + " FROM " + table + " ORDER BY " + order);
  }

  private List<Object> types() {
    return server.query("SELECT type FROM table_columns('" + table + "')").stream()
        .map(row -> row.get(0))
        .toList();
  }

  @Test
  void everyTypeIsStoredExactlyAndNullsStayNull() throws Exception {
    tables.getConfig().setLocalTimeZone(ZoneId.of("Asia/Kolkata"));
    String columns =
        """
        ts TIMESTAMP(6), b BOOLEAN, tiny TINYINT, small SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE,
        c CHAR(2), s STRING, sym STRING, bin BYTES, d18 DECIMAL(18, 2), d38 DECIMAL(38, 10), dt DATE,
        ms TIMESTAMP(3), ns TIMESTAMP(9), ltz TIMESTAMP_LTZ(6), a ARRAY<DOUBLE>, aa ARRAY<ARRAY<DOUBLE>>,
        id STRING, ip STRING, geo STRING, big STRING
        """;
    String nulls =
        Arrays.stream(columns.split(",(?! \\d)"))
            .skip(2)
            .map(column -> "CAST(NULL AS " + column.strip().split(" ", 2)[1] + ")")
            .collect(Collectors.joining(", "));
    create(
        columns,
        """
        , 'timestamp-column' = ' TS', 'time-zone' = 'utc', 'sink.symbol-columns' = 'Sym',
        'sink.column-types' = 'id uuid; ip: IPv4, geo=GEOHASH(4c), `big` LONG256'
        """);
    tables
        .createStatementSet()
        .addInsertSql(
            """
            INSERT INTO %s SELECT TIMESTAMP '2024-03-31 02:30:00.123456', TRUE, CAST(-128 AS TINYINT),
            CAST(-32768 AS SMALLINT), -1, 9223372036854775807, CAST(1.5 AS FLOAT), 1e-12, 'ab', '', 'żółć', x'00ff',
            -9999999999999999.99, CAST('9999999999999999999999999999.9999999999' AS DECIMAL(38, 10)), DATE '1969-07-20',
            TIMESTAMP '1960-01-01 00:00:00.001', TIMESTAMP '2024-01-01 00:00:00.123456789',
            CAST(TIMESTAMP '2024-01-01 05:30:00.000001' AS TIMESTAMP_LTZ(6)),
            ARRAY[1.5e0, CAST(NULL AS DOUBLE)], ARRAY[ARRAY[1.5e0], ARRAY[2.5e0]],
            '00112233-4455-6677-8899-AABBCCDDEEFF', '10.0.0.1', 'u33d', '0x1f'
            """
                .formatted(table))
        .addInsertSql(
            "INSERT INTO " + table + " SELECT TIMESTAMP '2024-04-01 00:00:00', FALSE, " + nulls)
        .execute()
        .await();

    assertThat(types())
        .containsExactly(
            "TIMESTAMP",
            "BOOLEAN",
            "INT",
            "INT",
            "INT",
            "LONG",
            "FLOAT",
            "DOUBLE",
            "VARCHAR",
            "VARCHAR",
            "SYMBOL",
            "BINARY",
            "DECIMAL(18,2)",
            "DECIMAL(38,10)",
            "DATE",
            "TIMESTAMP",
            "TIMESTAMP_NS",
            "TIMESTAMP",
            "DOUBLE[]",
            "DOUBLE[][]",
            "UUID",
            "IPv4",
            "GEOHASH(4c)",
            "LONG256",
            "LONG");
    List<List<Object>> rows =
        rows(
            "ts, b, tiny, small, i, l, f, d, c, s, sym, base64(bin, 9), d18, d38, dt, ms, ns, ltz, a, aa, id, ip, geo, big",
            "ts");
    assertThat(rows).hasSize(2);
    assertThat(rows.get(0))
        .containsExactly(
            "2024-03-31T02:30:00.123456Z",
            true,
            -128L,
            -32_768L,
            -1L,
            Long.MAX_VALUE,
            1.5,
            1e-12,
            "ab",
            "",
            "żółć",
            "AP8=",
            "-9999999999999999.99",
            "9999999999999999999999999999.9999999999",
            "1969-07-20T00:00:00.000Z",
            "1960-01-01T00:00:00.001000Z",
            "2024-01-01T00:00:00.123456789Z",
            "2024-01-01T00:00:00.000001Z",
            Arrays.asList(1.5, null),
            List.of(List.of(1.5), List.of(2.5)),
            "00112233-4455-6677-8899-aabbccddeeff",
            "10.0.0.1",
            "u33d",
            "0x1f");
    assertThat(rows.get(1).subList(2, 23)).isEqualTo(Collections.nCopies(21, null));
  }

  @Test
  void decimalsComeBackEqualAtBothEndsOfTheirRange() throws Exception {
    String wide = "9".repeat(28) + "." + "9".repeat(10);
    List<List<String>> values =
        List.of(
            List.of("30.000", "30", "9999999999999999.99", wide),
            List.of("-0.001", "-30", "-9999999999999999.99", "-" + wide));
    create("a DECIMAL(10, 3), b DECIMAL(10, 0), c DECIMAL(18, 2), d DECIMAL(38, 10)", "");

    insert(
        values.stream()
            .map(row -> "('" + String.join("', '", row) + "')")
            .collect(
                Collectors.joining(
                    ", ",
                    "SELECT CAST(a AS DECIMAL(10, 3)), CAST(b AS DECIMAL(10, 0)), CAST(c AS DECIMAL(18, 2)), CAST(d AS DECIMAL(38, 10)) FROM (VALUES ",
                    ") AS v(a, b, c, d)")));

    assertThat(SharedCluster.rows(tables, "SELECT * FROM " + table))
        .containsExactlyInAnyOrderElementsOf(
            values.stream()
                .map(row -> Row.of(row.stream().map(BigDecimal::new).toArray()))
                .toList());
  }

  @Test
  void aGroupedAggregateUpsertsInParallelFromACompiledPlan() throws Exception {
    createInput(300);
    create(
        "k STRING, `day` TIMESTAMP(3), n BIGINT, PRIMARY KEY (k, `day`) NOT ENFORCED",
        ", 'sink.parallelism' = '3', 'sink.indexed-columns' = 'k', 'sink.partition-by' = 'month'");
    String plan =
        tables
            .compilePlanSql(
                "INSERT INTO %s SELECT k, FLOOR(CAST(ts AS TIMESTAMP(3)) TO DAY) d, count(*) FROM input GROUP BY k, FLOOR(CAST(ts AS TIMESTAMP(3)) TO DAY)"
                    .formatted(table))
            .asJsonString();
    tables.executePlan(PlanReference.fromJsonString(plan)).await();

    assertThat(rows("k, n", "k"))
        .containsExactly(List.of("k0", 100L), List.of("k1", 100L), List.of("k2", 100L));
    assertThat(types()).containsExactly("SYMBOL", "TIMESTAMP", "LONG");
  }

  @Test
  void aWindowedAggregateWritesDirectly() throws Exception {
    createInput(90);
    create(
        "opens TIMESTAMP(3), closes TIMESTAMP(3), n BIGINT, PRIMARY KEY (opens) NOT ENFORCED", "");
    insert(
        "SELECT window_start, window_end, count(*) FROM TABLE(TUMBLE(TABLE input, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end");

    assertThat(rows("opens, n", "1"))
        .containsExactly(
            List.of("2024-01-01T00:00:00.000000Z", 60L),
            List.of("2024-01-01T00:01:00.000000Z", 30L));
  }

  @Test
  void aRowThatLeavesAFilterFailsTheJobOrBecomesATombstone() throws Exception {
    createInput(4);
    create("k STRING, ts TIMESTAMP(3), n BIGINT, PRIMARY KEY (k, ts) NOT ENFORCED", "");
    String day = "FLOOR(CAST(ts AS TIMESTAMP(3)) TO DAY)";
    String query =
        "SELECT k, %s, count(*) FROM input GROUP BY k, %1$s HAVING count(*) < 2".formatted(day);
    assertThatThrownBy(() -> insert(query)).hasStackTraceContaining("Set 'sink.deletes'");
    insert("/*+ OPTIONS('sink.deletes' = 'tombstone') */ " + query);

    assertThat(rows("k, deleted", "k"))
        .containsExactly(List.of("k0", true), List.of("k1", false), List.of("k2", false));
  }

  @Test
  void aFilterThatNoRowLeavesIsRightWhenDeletesAreIgnored() throws Exception {
    createInput(20);
    create(
        "k STRING, ts TIMESTAMP(3), n BIGINT, PRIMARY KEY (k, ts) NOT ENFORCED",
        ", 'sink.deletes' = 'ignore'");

    insert(
        "SELECT k, %s, count(*) FROM input GROUP BY k, %1$s HAVING count(*) > 5"
            .formatted("FLOOR(CAST(ts AS TIMESTAMP(3)) TO DAY)"));

    assertThat(rows("k, n", "k"))
        .containsExactly(List.of("k0", 7L), List.of("k1", 7L), List.of("k2", 6L));
  }

  @Test
  void aPartialInsertRoutesByMetadataInBatchMode() throws Exception {
    tables = StreamTableEnvironment.create(SinkCluster.env(), EnvironmentSettings.inBatchMode());
    useUtc();
    create(
        "twice AS v * 2, target STRING METADATA FROM 'table', flag BOOLEAN, v INT, ts TIMESTAMP(6)",
        "");
    insert(
        "(v, target) VALUES (1, '%s_a'), (2, '%1$s_a'), (3, CAST(NULL AS STRING))"
            .formatted(table));

    assertThat(rows("v, flag, year(ts) > 2020", "v")).containsExactly(List.of(3L, false, true));
    assertThat(server.count(table + "_a")).isEqualTo(2);
  }

  @Test
  void aBadRowFailsTheJobByColumnOrBecomesADeadLetter() throws Exception {
    createInput(1000);
    create("id INT, ts TIMESTAMP(3)", "");
    String query =
        "SELECT id, CASE WHEN id <> 300 THEN CAST(ts AS TIMESTAMP(3)) END FROM input WHERE id >= 300";
    assertThatThrownBy(() -> insert(query))
        .hasStackTraceContaining(
            "Bad row for table '" + table + "': column 'ts' (TIMESTAMP) cannot hold NULL")
        .hasStackTraceContaining("'sink.bad-rows' = 'dead-letter'");

    String letters = table + "_letters";
    insert(
        "/*+ OPTIONS('sink.bad-rows' = 'dead-letter', 'sink.dead-letter-table' = '"
            + letters
            + "') */ "
            + query);
    assertThat(server.count(table)).isEqualTo(699);
    assertThat(server.rows(letters, "SELECT target, row_json FROM " + letters))
        .containsExactly(List.of(table, "{\"id\":300,\"ts\":null}"));
  }
}
