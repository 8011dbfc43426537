package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A savepoint of each released state format must restore, on every Flink line. */
class SavepointCompatibilityITCase {
  private static final String OUTPUT = "qwp.savepoint.out";
  private static final String TABLE = "saved_trades";

  private final QwpServer server = QwpServer.shared();
  private final Tap tap = new Tap();

  @BeforeEach
  void dropTable() {
    server.execute("DROP TABLE IF EXISTS " + TABLE);
  }

  private StreamExecutionEnvironment job(String savepoint) {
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
    long commits = server.stats().commits(TABLE);
    job(savepoint.toUri().toString()).execute();

    Trade.assertExact(server, TABLE, 150);
    assertThat(server.stats().commits(TABLE) - commits).as("the log, then the rest").isEqualTo(2);
    assertThat(
            server.query("SELECT dedup, ttlValue FROM tables() WHERE table_name = '" + TABLE + "'"))
        .containsExactly(List.of(true, 100L));
  }

  /** The savepoints point to this directory by a relative path. */
  private void restoreWithLogs(String fixture) throws Exception {
    File savepoint = new File(getClass().getResource("/savepoints/" + fixture).toURI());
    File logs = new File("target/saved-logs");
    FileUtils.deleteDirectory(logs);
    FileUtils.copy(
        org.apache.flink.core.fs.Path.fromLocalFile(new File(savepoint, "logs")),
        org.apache.flink.core.fs.Path.fromLocalFile(logs),
        false);
    tap.open(1000);
    job(savepoint.toURI().toString()).execute();
  }

  /** The table as version 1 created it, with its first rows. */
  private void createDeduplicatingTable(int rows) {
    server.execute(
        "CREATE TABLE %s (id LONG, symbol SYMBOL, time TIMESTAMP_NS, _qwp_id LONG) TIMESTAMP(time) PARTITION BY DAY WAL DEDUP UPSERT KEYS(id, symbol, time, _qwp_id)"
            .formatted(TABLE));
    server.execute(
        "INSERT INTO %s SELECT x - 1, 'S' || ((x - 1) %% 5), '2024-01-01'::TIMESTAMP_NS, x FROM long_sequence(%d)"
            .formatted(TABLE, rows));
  }

  @ParameterizedTest(name = "deduplication turned off: {0}")
  @ValueSource(booleans = {false, true})
  void aLogFileOfVersion1IsCommittedOnceHoweverOftenItIsRestored(boolean madePlain)
      throws Exception {
    createDeduplicatingTable(100);
    if (madePlain) {
      server.execute("ALTER TABLE " + TABLE + " DEDUP DISABLE");
    }
    server.execute("DROP TABLE IF EXISTS _qwp_commits");
    server.awaitApplied(TABLE);

    restoreWithLogs("sink-v1-pending");
    Trade.assertExact(server, TABLE, 150);
    // As if version 1 had committed the log, and had failed before it wrote the receipt.
    server.execute("DROP TABLE _qwp_commits");
    restoreWithLogs("sink-v1-pending");

    assertThat(server.rows(TABLE, "SELECT count() FROM " + TABLE + " WHERE id < 140"))
        .containsExactly(List.of(140L));
  }

  @Test
  void aReceiptOfVersion1StandsForItsDeletedLog() throws Exception {
    createDeduplicatingTable(140);

    restoreWithLogs("sink-v1-stopped");

    Trade.assertExact(server, TABLE, 150);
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
