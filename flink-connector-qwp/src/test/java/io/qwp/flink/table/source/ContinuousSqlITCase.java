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
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContinuousSqlITCase {
  private static final String COLUMNS =
      "id BIGINT, ts TIMESTAMP_LTZ(6), rowtime AS CAST(ts AS TIMESTAMP_LTZ(3)), WATERMARK FOR rowtime AS ";
  private static final String COUNT_BY_MINUTE =
      "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(rowtime), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end";

  private final TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 3);
  private final String table = create("id LONG, ts TIMESTAMP");

  @BeforeEach
  void fillTenMinutes() {
    SERVER.execute(
        "INSERT INTO "
            + table
            + " SELECT x, cast((x - 1) * 10000 AS TIMESTAMP) FROM long_sequence(60000)");
    tables.getConfig().set("pipeline.auto-watermark-interval", "10 ms");
  }

  @ParameterizedTest
  @CsvSource({
    "SOURCE_WATERMARK(), 0 s",
    "rowtime - INTERVAL '1' SECOND, 0 s",
    "SOURCE_WATERMARK(), 1 h"
  })
  void closesFullWindowsOverHistoryAndThenTheTail(String watermark, String idleTimeout)
      throws Exception {
    follow(
        table,
        watermark,
        "scan.partition.num=7",
        "scan.recent-rows=1000",
        "scan.watermark.idle-timeout=" + idleTimeout,
        "scan.watermark.alignment.group=all",
        "scan.watermark.alignment.max-drift=2 min",
        "scan.watermark.alignment.update-interval=20 ms");

    try (CloseableIterator<Row> counts =
        tables.executeSql(COUNT_BY_MINUTE.formatted(table)).collect()) {
      assertThat(take(counts, 9)).containsOnly(Row.of(6_000L));
      insert(table, "0, 599990000", "0, 610000000");
      assertThat(next(counts)).isEqualTo(Row.of(6_001L));
      insert(table, "0, 700000000");
      assertThat(next(counts)).isEqualTo(Row.of(1L));
    }
  }

  @Test
  void movesTheSourceWatermarkPastFilteredRowsAndAnIdleTable() throws Exception {
    follow(
        table,
        "SOURCE_WATERMARK()",
        "scan.startup.mode=timestamp",
        "scan.startup.timestamp-millis=50",
        "scan.parallelism=1");
    follow(
        "quiet",
        "SOURCE_WATERMARK()",
        "scan.startup.mode=latest",
        "scan.watermark.idle-timeout=50 ms",
        "table-name=" + create("id LONG, ts TIMESTAMP", "1, 1"));
    tables.executeSql(
        "CREATE VIEW both_tables AS SELECT rowtime FROM "
            + table
            + " WHERE id <= 20 UNION ALL SELECT rowtime FROM quiet");

    try (CloseableIterator<Row> counts =
        tables.executeSql(COUNT_BY_MINUTE.formatted("both_tables")).collect()) {
      assertThat(next(counts)).isEqualTo(Row.of(15L));
    }
  }

  @Test
  void refusesToFollowAQuery() {
    follow(
        "queried",
        "SOURCE_WATERMARK()",
        "scan.query=SELECT * FROM " + table,
        "timestamp-column=ts");

    assertThatThrownBy(() -> tables.explainSql("SELECT * FROM queried"))
        .hasStackTraceContaining("needs a table with a designated timestamp");
  }

  private void follow(String name, String watermark, String... options) {
    declare(
        tables,
        name,
        COLUMNS + watermark,
        Stream.concat(
                Stream.of("scan.mode=continuous", "scan.poll-interval=20 ms"), Stream.of(options))
            .toArray(String[]::new));
  }

  private static Stream<Row> take(CloseableIterator<Row> rows, int count) {
    return Stream.generate(() -> next(rows)).limit(count);
  }

  /** Waiting for a result cannot be interrupted. */
  private static Row next(CloseableIterator<Row> rows) {
    return assertTimeoutPreemptively(Duration.ofMinutes(1), rows::next);
  }
}
