package io.qwp.beam.providers;

import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.tickTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.beam.Collected;
import io.qwp.testkit.QwpServer;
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
  void aMisspeltPropertyIsNamed() {
    String ddl =
        "CREATE EXTERNAL TABLE t (id BIGINT) TYPE qwp LOCATION '%s' TBLPROPERTIES '{\"tabel\": \"x\"}'"
            .formatted(server.url());

    assertThatThrownBy(
            () -> direct().apply(SqlTransform.query("SELECT * FROM t").withDdlString(ddl)))
        .hasStackTraceContaining("'tabel' is not among");
  }
}
