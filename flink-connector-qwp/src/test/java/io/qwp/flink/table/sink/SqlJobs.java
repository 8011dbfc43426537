package io.qwp.flink.table.sink;

import io.qwp.flink.sink.SinkCluster;
import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** A session in UTC with the table {@code t}, which is a QuestDB table of the test's own. */
abstract class SqlJobs {
  final QwpServer server = QwpServer.shared();
  final String table = QwpServer.uniqueTable("shape");
  final StreamExecutionEnvironment environment =
      SinkCluster.env("execution.checkpointing.interval", "100 ms");
  final StreamTableEnvironment tables = StreamTableEnvironment.create(environment);

  SqlJobs() {
    tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
  }

  /** Each option is written {@code key=value}. */
  final void declare(String columns, String... options) {
    StringBuilder with = new StringBuilder();
    for (String option : options) {
      with.append(", '").append(option.replaceFirst("=", "' = '")).append("'");
    }
    tables.executeSql("DROP TEMPORARY TABLE IF EXISTS t");
    tables.executeSql(
        "CREATE TEMPORARY TABLE t (%s) WITH ('connector' = 'qwp', 'url' = '%s', 'table-name' = '%s'%s)"
            .formatted(columns, server.url(), table, with));
  }

  final void insert(String query) throws Exception {
    tables.executeSql("INSERT INTO t " + query).await();
  }

  final List<Row> select(String query) {
    return SharedCluster.rows(tables, query);
  }

  /** What QuestDB's own endpoint answers, where {@code %s} stands for the table. */
  final List<List<Object>> stored(String query) {
    return server.rows(table, query.formatted(table));
  }

  final List<Object> storedColumns() {
    return stored(
            "SELECT concat(\"column\", ' ', type) FROM table_columns('%s') WHERE \"column\" != '_qwp_id'")
        .stream()
        .map(row -> row.get(0))
        .toList();
  }
}
