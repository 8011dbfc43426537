package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A savepoint of each released state format must restore, on every Flink line. */
class SavepointCompatibilityITCase {
  private static final String OUTPUT = "qwp.savepoint.out";
  private static final String TABLE = "saved_trades";

  private final QwpServer server = QwpServer.shared();
  private final Tap tap = new Tap();

  private StreamExecutionEnvironment job(String savepoint) {
    server.execute("DROP TABLE IF EXISTS " + TABLE);
    String interval = "execution.checkpointing.interval";
    StreamExecutionEnvironment env =
        savepoint == null
            ? SinkCluster.env(interval, SinkCluster.BY_HAND)
            : SinkCluster.env(
                interval, SinkCluster.BY_HAND, "execution.state-recovery.path", savepoint);
    tap.stream(env, 150)
        .map(Trade::of)
        .uid("trades")
        .sinkTo(Trade.sink(server.url(), TABLE).setTtl("100 years").build())
        .uid("sink");
    return env;
  }

  @Test
  void anUncommittedLogOfVersion1BringsBackItsTableAndRows(@TempDir Path savepoint)
      throws Exception {
    try (InputStream metadata = getClass().getResourceAsStream("/savepoints/sink-v1/_metadata")) {
      Files.copy(metadata, savepoint.resolve("_metadata"));
    }
    tap.open(1000);
    job(savepoint.toUri().toString()).execute();

    Trade.assertExact(server, TABLE, 150);
    assertThat(server.stats().commits(TABLE)).as("the log, then the rest").isEqualTo(2);
    assertThat(
            server.query("SELECT dedup, ttlValue FROM tables() WHERE table_name = '" + TABLE + "'"))
        .containsExactly(List.of(true, 100L));
  }

  /** Run this on the oldest Flink line when the format changes, and check in the result. */
  @Test
  @EnabledIfSystemProperty(named = OUTPUT, matches = ".+")
  void takeASavepointWithAnUncommittedLog() throws Exception {
    JobClient job = SinkCluster.start(job(null));
    tap.pour(100);
    job.triggerSavepoint(System.getProperty(OUTPUT), SavepointFormatType.CANONICAL).get();
    SinkCluster.cancel(job);
    assertThat(server.count(TABLE)).isZero();
  }
}
