package io.qwp.flink.table.sink;

import static io.qwp.flink.sink.SinkCluster.await;

import io.qwp.testkit.ManualPage;
import java.util.List;
import org.apache.flink.core.execution.JobClient;
import org.junit.jupiter.api.Test;

/** Runs the only recipe whose job never ends. */
class LiveTableRecipeITCase extends SqlJobs {
  @Test
  void aLateReadingCorrectsItsMinute() throws Exception {
    String readings = table + "_readings";
    server.execute(
        "CREATE TABLE %s (device SYMBOL, temp DOUBLE, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(readings));
    server.execute(
        "INSERT INTO %s VALUES ('d', 10, '2026-01-01T00:00:10'), ('d', 30, '2026-01-01T00:05:00')"
            .formatted(readings));
    String[] statements =
        ManualPage.read("recipes.md")
            .section("A live table from devices")
            .examples("sql")
            .get(0)
            .replace("localhost:9000", server.address())
            .replaceAll("(TABLE|FROM) readings", "$1 " + readings)
            .replace("device_minutes", table)
            .split(";\n");
    tables.executeSql(statements[0]);
    tables.executeSql(statements[1]);

    JobClient job = tables.executeSql(statements[2]).getJobClient().orElseThrow();
    try {
      await().until(() -> server.count(table) == 2);
      server.execute("INSERT INTO " + readings + " VALUES ('d', 20, '2026-01-01T00:00:20')");
      await()
          .until(
              () ->
                  stored("SELECT readings, mean_temp FROM %s")
                      .equals(List.of(List.of(2L, 15.0), List.of(1L, 30.0))));
    } finally {
      job.cancel().get();
    }
  }
}
