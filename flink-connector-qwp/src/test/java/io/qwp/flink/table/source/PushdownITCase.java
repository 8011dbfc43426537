package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.SourceTables.SERVER;
import static io.qwp.flink.table.source.SourceTables.create;
import static io.qwp.flink.table.source.SourceTables.declare;
import static io.qwp.flink.testing.SharedCluster.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.QwpQueryClient;
import io.qwp.flink.testing.SharedCluster;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Compares queries with pushdown on and off. Set {@code qwp.seed} to try other queries. */
class PushdownITCase {
  private static final List<String> INTEGERS =
      List.of(
          "0",
          "1",
          "-1",
          "5",
          "127",
          "257",
          "2147483647",
          "-2147483647",
          "4294967297",
          "0.5",
          "1.0",
          "1E0");
  private static final List<String> FRACTIONS =
      List.of("0", "1", "1.0", "1.25", "-0.01", "0.1", "1E-12", "1.00000000001", "1.251");
  private static final List<String> TEXTS =
      List.of("''", "'a'", "'A'", "'ab'", "'a '", "'a''b'", "'null'", "'é'");
  private static final List<String> TIMES =
      Stream.of(
              "1970-01-01 00:00:00",
              "1970-01-01 00:00:00.000001",
              "1970-01-01 00:00:00.000001001",
              "1970-01-01 09:00:00.000001",
              "1970-01-02 00:00:00",
              "1969-12-31 23:59:59.999999")
          .map(time -> "TIMESTAMP '" + time + "'")
          .toList();
  private static final List<String> INSTANTS =
      Stream.concat(
              TIMES.stream(),
              Stream.of(
                  "TO_TIMESTAMP_LTZ(0, 3)",
                  "TO_TIMESTAMP_LTZ(86400000, 3)",
                  "CAST(TIMESTAMP '1970-01-01 09:00:00.000001001' AS TIMESTAMP_LTZ(9))"))
          .toList();

  private static final List<Sample> COLUMNS =
      List.of(
          new Sample("b", "BOOLEAN", "BOOLEAN", List.of("true", "false"), List.of("TRUE", "FALSE")),
          new Sample("i8", "BYTE", "TINYINT", List.of("1", "5", "127", "-128"), INTEGERS),
          new Sample(
              "i32", "INT", "INT", List.of("0", "1", "5", "2147483647", "-2147483647"), INTEGERS),
          new Sample(
              "i64",
              "LONG",
              "BIGINT",
              List.of("-1", "1", "4294967297", "9223372036854775807", "-9223372036854775807"),
              INTEGERS),
          new Sample("f", "FLOAT", "FLOAT", List.of("0.0", "0.1", "1.0", "1.25"), FRACTIONS),
          new Sample(
              "d",
              "DOUBLE",
              "DOUBLE",
              List.of("0.0", "1e-12", "1.0", "1.00000000001", "1e308 * 10"),
              FRACTIONS),
          new Sample(
              "m",
              "DECIMAL(6,2)",
              "DECIMAL(6,2)",
              List.of("0m", "1m", "1.25m", "-0.01m"),
              FRACTIONS),
          new Sample("v", "VARCHAR", "STRING", TEXTS, TEXTS),
          new Sample("sy", "SYMBOL", "STRING", TEXTS, TEXTS),
          new Sample(
              "dt",
              "DATE",
              "DATE",
              List.of("0", "86400000", "-86400000"),
              List.of("DATE '1970-01-01'", "DATE '1969-12-31'")),
          new Sample(
              "ns", "TIMESTAMP_NS", "TIMESTAMP(9)", List.of("0", "1000", "1001", "-1000"), TIMES),
          new Sample(
              "ts",
              "TIMESTAMP",
              "TIMESTAMP_LTZ(6)",
              List.of("0", "1", "2", "32400000001", "86400000000"),
              INSTANTS));

  private final Random random = new Random(Long.getLong("qwp.seed", 1));
  private final TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.BATCH, 1);

  private record Sample(
      String name, String type, String declared, List<String> stored, List<String> literals) {}

  @Test
  void randomFiltersGiveTheRowsThatFlinkAloneGives() {
    declareSamples();
    List<String> filters =
        new ArrayList<>(
            List.of(
                "b IS NULL",
                "UPPER(v) = 'A'",
                "i32 <> 5",
                "i32 NOT IN (5, 1)",
                "v NOT LIKE 'a%'",
                "i32 = i64",
                "d > 0",
                "d = 1.0",
                "NOT b"));
    Stream.generate(() -> filter(2)).limit(50).forEach(filters::add);

    assertSameRows(
        filters.stream()
            .map(filter -> "SELECT CAST(id AS STRING) FROM $t WHERE " + filter)
            .toList());
  }

  @Test
  void aggregatesGiveWhatFlinkAloneGives() {
    declareSamples();
    List<List<String>> queries =
        List.of(
            List.of("COUNT(*) a", ""),
            List.of("COUNT(*) a, SUM(i32) b, MIN(i8) c, MAX(ts) d", "WHERE id < 0"),
            List.of("SUM(i8) a, SUM(i32) b, SUM(i64) c, COUNT(v) d, COUNT(m) e", ""),
            List.of(
                "sy a, MIN(i64) b, MAX(m) c, MIN(ns) d, MAX(dt) e", "WHERE i32 <> 5 GROUP BY sy"),
            List.of("b a, i32 b, ts c, SUM(i64) d, COUNT(*) e", "GROUP BY b, i32, ts"));
    List<String> asText = new ArrayList<>();
    for (List<String> query : queries) {
      String sql = "SELECT " + query.get(0) + " FROM $t " + query.get(1);
      assertThat(tables.explainSql(sql.replace("$t", "pushed"))).as(sql).contains("aggregates=[");
      asText.add(
          Stream.of(query.get(0).split(", "))
              .map(
                  field ->
                      "COALESCE(CAST(" + field.charAt(field.length() - 1) + " AS STRING), '-')")
              .collect(Collectors.joining(" || ' ' || ", "SELECT ", " FROM (" + sql + ")")));
    }

    assertSameRows(asText);
    assertThat(tables.explainSql("SELECT SUM(d), MAX(f) FROM pushed"))
        .doesNotContain("aggregates=[");
  }

  @Test
  void countsOfComputedValuesStayInFlink() {
    declareSamples();

    assertSameRows(
        List.of(
            "SELECT COUNT(*) FROM $t GROUP BY MOD(id, 3)",
            "SELECT COUNT(*) FROM $t GROUP BY COALESCE(sy, 'a')",
            "SELECT COUNT(NULLIF(id, 1)) FROM $t"));
  }

  @Test
  void aSessionCanTurnOffThePushdownThatBreaksFlinksPlanner() {
    declareSamples();
    tables.getConfig().set("table.optimizer.source.aggregate-pushdown-enabled", "false");

    assertThat(rows(tables, "SELECT COUNT(NULLIF(id, 1)), COUNT(NULLIF(id / 2, 1)) FROM pushed"))
        .containsExactly(Row.of(119L, 118L));
  }

  @Test
  void explainShowsWhatWasPushedAndTheRowsInRange() {
    String table = create("id LONG, s SYMBOL, d DOUBLE, ts TIMESTAMP");
    SERVER.execute(
        "INSERT INTO "
            + table
            + " SELECT x, 'a', x, cast(x * 1000000 AS TIMESTAMP) FROM long_sequence(5000)");
    SERVER.awaitApplied(table);
    declare(tables, table, "id BIGINT, s STRING, d DOUBLE, ts TIMESTAMP(6)");
    String exact =
        "SELECT id FROM " + table + " WHERE s = 'a' AND ts > TIMESTAMP '1970-01-01 01:00:00'";

    assertThat(tables.explainSql(exact + " LIMIT 2"))
        .contains("project=[id]", "limit=[2]", "filter=[and(=(s,")
        .doesNotContain("where=");
    assertThat(tables.explainSql(exact, ExplainDetail.ESTIMATED_COST))
        .contains("rowcount = 1400.0");
    assertThat(tables.explainSql("SELECT id FROM " + table + " WHERE d > 1 LIMIT 2"))
        .contains("filter=[>(d, 1", "where=")
        .doesNotContain("limit=[");
    assertThat(rows(tables, exact + " LIMIT 2")).containsExactly(Row.of(3601L), Row.of(3602L));
  }

  @Test
  void takesListsOfAThousandValues() {
    String table =
        create("id LONG, s SYMBOL, ts TIMESTAMP", "1, 's1', 0", "-1, 's2', 0", "3, 'x', 0");
    declare(tables, table, "id BIGINT, s STRING");
    String numbers =
        IntStream.range(0, 1_000).mapToObj(i -> "" + (2 * i + 1)).collect(Collectors.joining(", "));
    String texts =
        IntStream.range(0, 1_000).mapToObj(i -> "'s" + i + "'").collect(Collectors.joining(", "));

    assertThat(
            rows(
                tables,
                "SELECT id FROM %s WHERE id IN (%s) AND s IN (%s)"
                    .formatted(table, numbers, texts)))
        .containsExactly(Row.of(1L));
  }

  /** Runs all queries as one job, which also shows that no branch takes another's filter. */
  private void assertSameRows(List<String> queries) {
    Map<Object, List<Object>> pushed = rowsByQuery(queries, "pushed");
    tables.getConfig().set("table.optimizer.source.aggregate-pushdown-enabled", "false");
    Map<Object, List<Object>> plain = rowsByQuery(queries, "plain");

    assertThat(plain).hasSizeGreaterThan(queries.size() / 2);
    SoftAssertions.assertSoftly(
        softly -> {
          for (int i = 0; i < queries.size(); i++) {
            softly
                .assertThat(pushed.getOrDefault(i, List.of()))
                .as(queries.get(i))
                .containsExactlyInAnyOrderElementsOf(plain.getOrDefault(i, List.of()));
          }
        });
  }

  private Map<Object, List<Object>> rowsByQuery(List<String> queries, String table) {
    String union =
        IntStream.range(0, queries.size())
            .mapToObj(i -> "SELECT " + i + ", * FROM (" + queries.get(i).replace("$t", table) + ")")
            .collect(Collectors.joining(" UNION ALL "));
    return rows(tables, union).stream()
        .collect(
            Collectors.groupingBy(
                row -> row.getField(0),
                Collectors.mapping(row -> row.getField(1), Collectors.toList())));
  }

  private void declareSamples() {
    String[] rows = new String[120];
    for (int id = 0; id < rows.length; id++) {
      rows[id] =
          COLUMNS.stream()
              .map(
                  c -> random.nextInt(4) == 0 && !c.name().equals("ts") ? "NULL" : pick(c.stored()))
              .collect(Collectors.joining(", ", id + ", ", ""));
    }
    String table =
        create(
            COLUMNS.stream()
                .map(c -> c.name() + " " + c.type())
                .collect(Collectors.joining(", ", "id INT, ", "")));
    try (QwpQueryClient client = QwpQueryClient.fromConfig(SERVER.url())) {
      client.execute("INSERT INTO %s VALUES (%s)".formatted(table, String.join("), (", rows)));
    }
    // The planner pushes no aggregate into a table whose statistics say that it is empty.
    SERVER.awaitApplied(table);
    String columns =
        COLUMNS.stream()
            .map(c -> c.name() + " " + c.declared())
            .collect(Collectors.joining(", ", "id INT, ", ""));
    declare(tables, "pushed", columns, "table-name=" + table, "scan.partition.num=3");
    declare(tables, "plain", columns, "table-name=" + table, "filter.handling.policy=never");
    tables.getConfig().setLocalTimeZone(ZoneId.of("Asia/Tokyo"));
  }

  private String filter(int depth) {
    Sample column = pick(COLUMNS);
    String name = column.name();
    String operator =
        " "
            + pick(
                column.name().equals("b")
                    ? List.of("=", "<>")
                    : List.of("=", "<>", "<", "<=", ">", ">="))
            + " ";
    return switch (random.nextInt(depth == 0 ? 8 : 13)) {
      case 0 -> name + pick(List.of(" IS NULL", " IS NOT NULL"));
      case 1 ->
          pick(List.of("v", "sy"))
              + pick(List.of(" LIKE ", " NOT LIKE "))
              + pick(List.of("'a%'", "'a_%'", "'%b'", "'%'"));
      case 2 ->
          name
              + pick(List.of(" IN (", " NOT IN ("))
              + pick(column.literals())
              + ", "
              + pick(column.literals())
              + ")";
      case 3 -> pick(column.literals()) + operator + name;
      case 4, 5, 6 -> name + operator + pick(column.literals());
      case 7 -> "ts " + pick(List.of("<", "<=", ">", ">=", "=")) + " " + pick(INSTANTS);
      case 8 -> "(" + filter(depth - 1) + ")" + pick(List.of(" IS NOT TRUE", " IS FALSE"));
      case 9 -> "NOT (" + filter(depth - 1) + ")";
      case 10 -> "(" + filter(depth - 1) + " AND " + filter(depth - 1) + ")";
      default -> "(" + filter(depth - 1) + " OR " + filter(depth - 1) + ")";
    };
  }

  private <T> T pick(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
