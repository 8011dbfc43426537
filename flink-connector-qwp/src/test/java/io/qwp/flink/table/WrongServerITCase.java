package io.qwp.flink.table;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

class WrongServerITCase {
  private final TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 1);

  @Test
  void aQuestDbWithoutQwpIsCalledTooOld() {
    try (QwpServer server = QwpServer.start()) {
      // The 9.3.4 engine's own HTTP port.
      assertEveryUseSays("ws://" + server.httpAddress(), "QWP needs QuestDB 10 or later");
    }
  }

  @Test
  void aRefusedConnectionSaysWhatToCheck() {
    try (QwpServer server = QwpServer.start()) {
      server.stop();
      assertEveryUseSays(server.url(), "Check that QuestDB is running");
    }
  }

  private void assertEveryUseSays(String url, String advice) {
    tables.executeSql(
        "CREATE TABLE t (n INT) WITH ('connector' = 'qwp', 'url' = '%s', 'sink.commit-timeout' = '1 s')"
            .formatted(url));

    assertThatThrownBy(() -> tables.explainSql("SELECT * FROM t")).hasStackTraceContaining(advice);
    assertThatThrownBy(() -> tables.executeSql("INSERT INTO t VALUES (1)").await())
        .hasStackTraceContaining(advice);
    assertThatThrownBy(
            () ->
                tables.executeSql("CREATE CATALOG c WITH ('type' = 'qwp', 'url' = '" + url + "')"))
        .hasStackTraceContaining(advice);
  }
}
