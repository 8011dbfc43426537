package io.qwp.flink.table.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The types that QuestDB lacks are written with default options, and the same DDL reads them. */
class NestedValuesITCase extends SqlJobs {
  private static final Instant TIME = Instant.parse("2024-01-01T00:00:00.123456Z");

  private void insertRows(List<Row> rows) throws Exception {
    DataStream<Row> stream =
        environment.fromData(
            rows,
            ExternalTypeInfo.of(tables.from("t").getResolvedSchema().toPhysicalRowDataType()));
    tables.fromDataStream(stream).executeInsert("t").await();
  }

  /** A shuffle makes the rows binary, and without one they stay objects. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void everyShapeComesBackAsItWasWritten(int parallelism) throws Exception {
    declare(
        """
        id INT, ts TIMESTAMP_LTZ(6), at_time TIME(0),
        geo ROW<lat DOUBLE, place ROW<name STRING, storey TINYINT NOT NULL, price DECIMAL(30, 2)>>,
        device ROW<active BOOLEAN, labels MAP<STRING, STRING>, samples ARRAY<DOUBLE>>,
        counts MULTISET<STRING>, by_row MAP<ROW<a INT, b STRING>, ARRAY<FLOAT>>, by_day MAP<DATE, BOOLEAN>,
        items ARRAY<ROW<n BIGINT, d DOUBLE, dec10 DECIMAL(10, 3), bin BYTES, t TIME(0), lt TIMESTAMP(9), i TIMESTAMP_LTZ(6)>>
        """,
        "sink.parallelism=" + parallelism);
    Row item =
        Row.of(
            Long.MIN_VALUE,
            Double.NaN,
            new BigDecimal("-0.010"),
            new byte[] {0, -1},
            LocalTime.NOON,
            LocalDateTime.parse("1960-01-01T00:00:00.000000001"),
            TIME);
    List<Row> rows =
        List.of(
            Row.of(
                1,
                TIME,
                LocalTime.of(23, 59, 1),
                Row.of(1.5, Row.of("a longer name: żółć", (byte) -128, new BigDecimal("1.50"))),
                Row.of(false, Map.of("\"q\"", "line\n😀"), new Double[] {1.5, null}),
                Map.of("x", 2),
                Map.of(Row.of(1, "one"), new Float[] {0.1f, -0.0f, null}),
                Map.of(LocalDate.of(2024, 2, 29), true),
                new Row[] {item, null, new Row(7)}),
            Row.of(
                2,
                TIME,
                LocalTime.MIDNIGHT,
                Row.of(2.5, null),
                Row.of(false, Collections.singletonMap("k", null), null),
                Map.of(),
                Map.of(),
                Map.of(),
                new Row[0]),
            Row.of(3, TIME, null, null, null, null, null, null, null),
            Row.of(4, TIME, null, new Row(2), Row.of(true, null, null), null, null, null, null));

    insertRows(rows);

    assertThat(select("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(
            select("SELECT geo.place.name FROM t WHERE at_time > TIME '12:00:00' AND geo.lat > 1"))
        .containsExactly(Row.of("a longer name: żółć"));
    assertThat(select("SELECT id FROM t WHERE device IS NULL")).containsExactly(Row.of(3));
    assertThat(storedColumns())
        .contains(
            "geo_lat DOUBLE",
            "geo_place_storey INT",
            "device_is_null BOOLEAN",
            "geo_is_empty BOOLEAN")
        .doesNotContain("geo_place_is_empty BOOLEAN");
    assertThat(stored("SELECT at_time, counts, by_day FROM %s WHERE id = 1"))
        .containsExactly(List.of("23:59:01", "{\"x\":2}", "{\"2024-02-29\":true}"));
  }

  @Test
  void aVariantIsJsonTextOrExpands() throws Exception {
    assumeFalse(EnvironmentInformation.getVersion().startsWith("1."), "Flink 1 has no VARIANT");
    String json = "{\"list\":[1,\"x\",null],\"n\":3,\"s\":\"a\"}";
    declare("whole VARIANT, v VARIANT", "sink.expand-columns=v");

    insert("SELECT PARSE_JSON('%s'), PARSE_JSON('%1$s')".formatted(json));

    assertThat(stored("SELECT whole, v_list, v_n, v_s FROM %s"))
        .containsExactly(List.of(json, "[1,\"x\",null]", 3.0, "a"));
    assertThat(select("SELECT JSON_STRING(whole), JSON_STRING(v) FROM t"))
        .containsExactly(Row.of(json, json));
  }

  @Test
  void anExpandedMapComesBackWhole() throws Exception {
    declare(
        "id INT, tags MAP<STRING, STRING>, tags_own INT, m ROW<v MAP<STRING, BIGINT>>",
        "sink.expand-columns=tags; m.v",
        "sink.symbol-columns=tags",
        "sink.indexed-columns=tags.site");
    List<Row> rows =
        List.of(
            Row.of(1, Map.of("site", "[1]"), 5, Row.of(Map.of("a", Long.MAX_VALUE))),
            Row.of(2, Map.of("site", "b", "rack", "7"), null, null));

    insertRows(rows);

    assertThat(storedColumns()).contains("tags_site SYMBOL", "tags_rack SYMBOL", "m_v_a LONG");
    assertThat(stored("SELECT \"column\" FROM table_columns('%s') WHERE indexed"))
        .containsExactly(List.of("tags_site"));
    assertThat(select("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(select("SELECT id FROM t WHERE tags['rack'] = '7'")).containsExactly(Row.of(2));
  }

  @Test
  void aNestedRowThatAnInsertLeavesOutIsNull() throws Exception {
    declare("id INT, device ROW<active BOOLEAN>");

    insert("(id) VALUES (1)");

    assertThat(select("SELECT * FROM t")).containsExactly(Row.of(1, null));
  }

  @Test
  void storedTextThatDoesNotFitTheDeclarationIsAnError() throws Exception {
    declare("a STRING");
    insert("VALUES ('[1.5]')");
    declare("a ARRAY<INT>");

    assertThatThrownBy(() -> select("SELECT * FROM t"))
        .hasStackTraceContaining("The value [1.5] of 'a'")
        .hasStackTraceContaining("1.5 is not INT");
  }

  @Test
  void aJsonNumberWithMoreDigitsThanADoubleIsNotRoundedSilently() throws Exception {
    declare("p STRING", "sink.expand-columns=p");
    insert("VALUES ('{\"a\": 0.10000000000000001}'), ('{\"a\": 0.002500000000000000000000e2}')");

    assertThatThrownBy(() -> insert("VALUES ('{\"a\": 12345678901234567.89}')"))
        .hasStackTraceContaining("'rounding'");
    assertThat(stored("SELECT p_a FROM %s")).containsExactlyInAnyOrder(List.of(0.1), List.of(0.25));
  }
}
