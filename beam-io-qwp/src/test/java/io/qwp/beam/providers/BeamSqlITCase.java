package io.qwp.beam.providers;

import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.tickTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.beam.Collected;
import io.qwp.beam.QwpIO;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.extensions.sql.SqlTransform;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class BeamSqlITCase {
  private final QwpServer server = QwpServer.shared();

  @Test
  void insertsIntoATableAndSelectsFromIt() {
    String origin = tickTable(server, 10);
    String target = QwpServer.uniqueTable("sql");
    String ticks =
        "CREATE EXTERNAL TABLE %s (id BIGINT, ts TIMESTAMP) TYPE qwp LOCATION '%s'"
            .formatted(origin, server.url());
    String labels =
        "CREATE EXTERNAL TABLE labels (label VARCHAR, id BIGINT, ts TIMESTAMP) TYPE qwp LOCATION '%s' TBLPROPERTIES '{\"table\": \"%s\", \"Symbol-Columns\": [\"label\"]}'"
            .formatted(server.url(), target);
    Pipeline writing = direct();
    writing.apply(
        SqlTransform.query(
                "INSERT INTO labels SELECT 'big', id * 10, ts FROM " + origin + " WHERE id > 6")
            .withDdlString(ticks)
            .withDdlString(labels));
    run(writing);

    Pipeline reading = direct();
    Collected<Row> rows =
        Collected.from(
            reading.apply(
                SqlTransform.query("SELECT id, label FROM labels WHERE id < 90")
                    .withDdlString(labels)));
    run(reading);

    assertThat(rows.values())
        .extracting(Row::getValues)
        .containsExactlyInAnyOrder(List.of(70L, "big"), List.of(80L, "big"));
    assertThat(server.rows(target, "SELECT typeOf(label), ts FROM " + target + " LIMIT 1"))
        .containsExactly(List.of("SYMBOL", "2026-01-05T09:00:07.000000Z"));
  }

  @Test
  void takesTheRowsOfAReadAsTheyAreOrSaysHow() {
    String table = QwpServer.uniqueTable("sql");
    server.execute(
        "CREATE TABLE %s AS (SELECT 1::BYTE b, 1.5::DECIMAL(4,1) d, ARRAY[1.0] a, 'x'::SYMBOL s, 5::DATE day, 1001::TIMESTAMP ts, 1000001::TIMESTAMP_NS ns)"
            .formatted(table));
    QwpIO.Read<Row> read = QwpIO.read().withUrl(server.url()).from(table);
    String times = "SELECT ts, ns FROM PCOLLECTION WHERE b > 0";

    assertThat(query(read, "SELECT s, d, a[1], `day` FROM PCOLLECTION WHERE b > 0"))
        .containsExactly(List.of("x", new BigDecimal("1.5"), 1.0, new org.joda.time.Instant(5)));
    assertThatThrownBy(() -> query(read, times))
        .hasMessageContainingAll("column 'ts'", "withMillisecondTimes()");
    assertThat(query(read.withMillisecondTimes(), times))
        .containsExactly(List.of(new org.joda.time.Instant(1), new org.joda.time.Instant(1)));
  }

  private static List<List<Object>> query(QwpIO.Read<Row> read, String sql) {
    Pipeline pipeline = direct();
    Collected<Row> rows = Collected.from(pipeline.apply(read).apply(SqlTransform.query(sql)));
    run(pipeline);
    return rows.values().stream().map(Row::getValues).toList();
  }

  @Test
  void aMisspeltPropertyIsNamed() {
    String ddl =
        "CREATE EXTERNAL TABLE t (id BIGINT) TYPE qwp LOCATION '%s' TBLPROPERTIES '{\"tabel\": \"x\"}'"
            .formatted(server.url());

    assertThatThrownBy(
            () -> direct().apply(SqlTransform.query("SELECT * FROM t").withDdlString(ddl)))
        .hasStackTraceContaining("'tabel' is not among");
  }
}
