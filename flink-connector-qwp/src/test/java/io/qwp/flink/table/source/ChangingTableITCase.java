package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.SourceTables.SERVER;
import static io.qwp.flink.table.source.SourceTables.create;
import static io.qwp.flink.table.source.SourceTables.declare;
import static io.qwp.flink.table.source.SourceTables.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.qwp.flink.testing.SharedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Continuous reads of tables that are written out of order, or whose rows change. */
class ChangingTableITCase {
  private static final String COLUMNS = "id BIGINT, v BIGINT, ts TIMESTAMP_LTZ(6)";
  private static final String KEYED = COLUMNS + ", PRIMARY KEY (ts, id) NOT ENFORCED";

  private final TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 2);
  private final String table =
      create("id LONG, v LONG, ts TIMESTAMP", "1, 1, 0", "2, 10, 60000000");

  /** The result so far, with retracted rows taken out. */
  private final List<Row> result = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"SOURCE_WATERMARK()", "rowtime"})
  void aRowFromTheFutureClosesNoWindow(String watermark) throws Exception {
    tables.getConfig().set("pipeline.auto-watermark-interval", "10 ms");
    insert(table, "3, 100, '2204-01-01'");
    follow(
        table,
        COLUMNS
            + ", rowtime AS CAST(ts AS TIMESTAMP_LTZ(3)), WATERMARK FOR rowtime AS "
            + watermark);
    try (CloseableIterator<Row> sums =
        query(
            "SELECT SUM(v) FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(rowtime), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end")) {
      await(sums, Row.of(1L));
      insert(table, "4, 20, 70000000", "5, 0, 180000000");
      await(sums, Row.of(1L), Row.of(30L));
    }
  }

  @Test
  void anAggregateOverUpsertsEndsEqualToTheTables() throws Exception {
    SERVER.execute("ALTER TABLE " + table + " DEDUP ENABLE UPSERT KEYS(ts, id)");
    SERVER.awaitApplied(table);
    follow(table, KEYED, "scan.changelog-mode= Upsert");
    String query = "SELECT SUM(v), COUNT(*) FROM %s WHERE v < 25 AND id > 0";
    assertThat(tables.explainSql(query.formatted(table)))
        .containsPattern("filter=\\[>\\(id, 0[^,]*\\)\\]");
    try (CloseableIterator<Row> sums = query(query)) {
      await(sums, Row.of(11L, 2L));
      insert(table, "1, 2, 0", "2, 20, 60000000", "3, 5, 7");
      await(sums, Row.of(27L, 3L));
      insert(table, "2, 30, 60000000");
      await(sums, Row.of(7L, 2L));
    }
  }

  @Test
  void aMaterializedViewIsReadAsUpsertsAndNeedsItsKey() throws Exception {
    String view = table + "_view";
    SERVER.execute(
        "CREATE MATERIALIZED VIEW %s AS (SELECT id, sum(v) v, ts FROM %s SAMPLE BY 1m) PARTITION BY DAY"
            .formatted(view, table));
    follow("keyless", COLUMNS, "table-name=" + view);
    follow(table, KEYED, "table-name=" + view);

    assertThatThrownBy(() -> tables.explainSql("SELECT * FROM keyless"))
        .hasStackTraceContaining("Declare PRIMARY KEY (id, ts) NOT ENFORCED");
    try (CloseableIterator<Row> sums = query("SELECT SUM(v) FROM %s")) {
      await(sums, Row.of(11L));
      insert(table, "1, 1, 2000000");
      await(sums, Row.of(12L));
      insert(table, "1, 1, 3000000", "2, 100, 61000000");
      await(sums, Row.of(113L));
      SERVER.execute("UPDATE " + table + " SET id = 3, v = 5 WHERE id = 1");
      SERVER.awaitApplied(table);
      SERVER.execute("REFRESH MATERIALIZED VIEW " + view + " FULL");
      await(sums, Row.of(125L));
    }
  }

  @Test
  void aChangedRowStopsAnInsertOnlyRead() throws Exception {
    follow(table, COLUMNS);
    try (CloseableIterator<Row> sums = query("SELECT SUM(v) FROM %s")) {
      await(sums, Row.of(11L));
      SERVER.execute("UPDATE " + table + " SET v = 2 WHERE id = 1");

      assertThatThrownBy(() -> await(sums, Row.of(13L)))
          .hasStackTraceContaining("'scan.changelog-mode' = 'upsert'");
    }
  }

  private void follow(String name, String columns, String... options) {
    declare(
        tables,
        name,
        columns,
        Stream.concat(
                Stream.of("scan.mode=continuous", "scan.poll-interval=20 ms"), Stream.of(options))
            .toArray(String[]::new));
  }

  private CloseableIterator<Row> query(String sql) {
    return tables.executeSql(sql.formatted(table)).collect();
  }

  private void await(CloseableIterator<Row> changes, Row... expected) {
    assertTimeoutPreemptively(
        Duration.ofMinutes(1),
        () -> {
          while (!result.equals(List.of(expected))) {
            Row change = changes.next();
            boolean adds =
                change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER;
            change.setKind(RowKind.INSERT);
            assertThat(adds ? result.add(change) : result.remove(change)).isTrue();
          }
        },
        () -> "The result stays " + result);
  }
}
