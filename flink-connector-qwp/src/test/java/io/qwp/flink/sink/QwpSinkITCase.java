package io.qwp.flink.sink;

import static io.qwp.flink.sink.SinkCluster.BY_HAND;
import static io.qwp.flink.sink.SinkCluster.await;
import static io.qwp.flink.sink.SinkCluster.cancel;
import static io.qwp.flink.sink.SinkCluster.checkpoint;
import static io.qwp.flink.sink.SinkCluster.metric;
import static io.qwp.flink.sink.SinkCluster.start;
import static io.qwp.flink.sink.Trade.assertExact;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.server.settings.Profile;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.ProxiedFrame;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink within Flink's own checkpoints, restarts and savepoints. */
class QwpSinkITCase {
  private static final String INTERVAL = "execution.checkpointing.interval";
  private static final String DIRECTORY = "execution.checkpointing.dir";
  private static final String MODE = "execution.runtime-mode";
  private static final long ENDLESS = Long.MAX_VALUE / 2;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("sink");
  private final Tap tap = new Tap();

  @TempDir Path directory;

  private QwpSinkBuilder<Trade> sink() {
    return Trade.sink(server.url(), table);
  }

  private StreamExecutionEnvironment checkpointedByHand(String... more) {
    List<String> config =
        new ArrayList<>(List.of(INTERVAL, BY_HAND, DIRECTORY, directory.toUri().toString()));
    config.addAll(List.of(more));
    return restarting(config.toArray(String[]::new));
  }

  private static StreamExecutionEnvironment restarting(String... more) {
    List<String> config = new ArrayList<>(List.of(more));
    config.addAll(
        List.of(
            "restart-strategy.type", "fixed-delay",
            "restart-strategy.fixed-delay.attempts", "3",
            "restart-strategy.fixed-delay.delay", "0 ms"));
    return SinkCluster.env(config.toArray(String[]::new));
  }

  private DataStream<Trade> trades(StreamExecutionEnvironment env, long count) {
    return tap.stream(env, count).map(Trade::of).uid("trades").setParallelism(1);
  }

  private List<Path> files(String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(directory.resolve("qwp-transaction-logs"))) {
      return files.filter(file -> file.toString().endsWith(suffix)).toList();
    }
  }

  @Test
  void rowsReachTheServerEarlyShowAtTheCheckpointAndDieWithTheJob() throws Exception {
    StreamExecutionEnvironment env = checkpointedByHand("pipeline.auto-generate-uids", "false");
    trades(env, ENDLESS).sinkTo(sink().build()).uid("sink");
    JobClient job = start(env);

    tap.pour(100_000);
    await().until(() -> server.stats().uncommittedRows(table) > 0);
    assertThat(server.count(table)).isZero();
    checkpoint(job);
    await().until(() -> server.count(table) == 100_000);
    assertThat(metric(job, "Writer.0.numRecordsSend")).isEqualTo(100_000);
    assertThat(metric(job, "Writer.0.numBytesSend")).isGreaterThan(1_000_000);
    assertThat(metric(job, "replays")).isZero();

    tap.pour(200_000);
    await().until(() -> server.stats().uncommittedRows(table) > 0);
    assertThat(metric(job, "logBytes")).isPositive();
    cancel(job);
    await().until(() -> server.stats().uncommittedRows(table) == 0);
    assertExact(server, table, 100_000);
    assertThat(files(".log")).as("the committed log, for its retention").hasSize(1);
  }

  @Test
  void anAbortedCheckpointRollsBackAndItsRowsCommitWithTheNext() throws Exception {
    QwpServer server = QwpServer.shared(Profile.ROLLBACK);
    try (FaultProxy proxy = FaultProxy.to(server)) {
      StreamExecutionEnvironment env =
          checkpointedByHand("execution.checkpointing.tolerable-failed-checkpoints", "9");
      trades(env, ENDLESS).sinkTo(Trade.sink(proxy.url(), table).build());
      JobClient job = start(env);

      tap.pour(500);
      tap.declineNextCheckpoint();
      assertThatThrownBy(() -> checkpoint(job)).isInstanceOf(ExecutionException.class);
      await().until(() -> metric(job, "rollbacks") == 1);
      assertThat(proxy.frames()).filteredOn(ProxiedFrame::isRollback).hasSize(1);
      assertThat(server.stats().uncommittedRows(table)).isZero();
      assertThat(server.count(table)).isZero();

      tap.pour(700);
      checkpoint(job);
      await().until(() -> server.count(table) >= 700);
      cancel(job);
    }
    assertExact(server, table, 700);
  }

  @Test
  void aJobThatFailsBetweenCheckpointAndCommitIsExactAfterItsRestart() throws Exception {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      StreamExecutionEnvironment env = checkpointedByHand();
      trades(env, 30_000).sinkTo(Trade.sink(proxy.url(), table).build());
      JobClient job = start(env);

      tap.pour(20_000);
      proxy.refuse(true);
      proxy.reset();
      checkpoint(job);
      SinkCluster.replaceTaskManager();
      assertThat(server.count(table)).isZero();

      proxy.heal();
      tap.pour(25_000);
      tap.crash();
      tap.open(ENDLESS);
      job.getJobExecutionResult().get();
    }
    assertExact(server, table, 30_000);
  }

  @Test
  void savepointsWithUncommittedRowsRestoreAtAnyParallelism() throws Exception {
    String savepoints = directory.resolve("savepoints").toUri().toString();
    String savepoint = null;
    long rows = 0;
    for (int parallelism : new int[] {1, 4, 2}) {
      JobClient job = start(rescaled(savepoint, parallelism));
      assertThat(server.count(table)).isEqualTo(rows);
      tap.pour(rows + 2500);
      savepoint = job.triggerSavepoint(savepoints, SavepointFormatType.CANONICAL).get();
      cancel(job);
      assertThat(server.count(table)).as("a savepoint commits nothing").isEqualTo(rows);
      rows += 2500;
    }
    JobClient last = start(rescaled(savepoint, 1));
    tap.pour(10_000);
    last.stopWithSavepoint(true, savepoints, SavepointFormatType.CANONICAL).get();
    last.getJobExecutionResult().get();
    assertExact(server, table, 10_000);

    // The ledger shows that the older savepoint's logs are committed.
    cancel(start(rescaled(savepoint, 3)));
    assertExact(server, table, 10_000);
  }

  @Test
  void aFailoverDeletesTheLogsThatItLeavesBehindButNotThoseOfASavepoint() throws Exception {
    StreamExecutionEnvironment env =
        checkpointedByHand("execution.checkpointing.tolerable-failed-checkpoints", "9");
    trades(env, ENDLESS)
        .sinkTo(
            sink()
                .setTransactionLogMaxInlineSize(MemorySize.ZERO)
                .setTransactionLogRetention(Duration.ZERO)
                .build());
    JobClient job = start(env);
    tap.pour(100);
    job.triggerSavepoint(
            directory.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
        .get();
    List<Path> inSavepoint = files(".log");
    tap.pour(200);
    tap.declineNextCheckpoint();
    assertThatThrownBy(() -> checkpoint(job)).isInstanceOf(ExecutionException.class);
    assertThat(files(".log")).hasSize(2);

    tap.crash();
    tap.pour(300);
    CommonTestUtils.waitForAllTaskRunning(SharedCluster.get(), job.getJobID(), false);
    checkpoint(job);

    await().ignoreExceptions().until(() -> files(".log").equals(inSavepoint));
    cancel(job);
    assertThat(inSavepoint).hasSize(1);
    assertExact(server, table, 300);
  }

  @Test
  void aJobThatIsStoppedMidwayResumesExactly() throws Exception {
    JobClient first = start(rescaled(null, 2));
    tap.pour(5000);
    String savepoint =
        first
            .stopWithSavepoint(false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
            .get();
    first.getJobExecutionResult().get();
    assertExact(server, table, 5000);

    JobClient resumed = start(rescaled(savepoint, 2));
    tap.pour(10_000);
    resumed
        .stopWithSavepoint(true, directory.toUri().toString(), SavepointFormatType.CANONICAL)
        .get();
    resumed.getJobExecutionResult().get();

    assertExact(server, table, 10_000);
  }

  @Test
  void aJobThatFailsAfterAnAbortedCheckpointIsExact() throws Exception {
    StreamExecutionEnvironment env =
        checkpointedByHand("execution.checkpointing.tolerable-failed-checkpoints", "9");
    trades(env, 1000).sinkTo(sink().build());
    JobClient job = start(env);
    tap.pour(200);
    checkpoint(job);
    tap.pour(500);
    tap.declineNextCheckpoint();
    assertThatThrownBy(() -> checkpoint(job)).isInstanceOf(ExecutionException.class);

    tap.crash();
    tap.open(ENDLESS);
    job.getJobExecutionResult().get();

    assertExact(server, table, 1000);
  }

  @Test
  void atLeastOnceShowsAnIdleStreamWithoutCheckpoints() throws Exception {
    StreamExecutionEnvironment env = SinkCluster.env();
    trades(env, ENDLESS)
        .sinkTo(sink().setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE).build());
    JobClient job = start(env);

    tap.pour(3);

    await().until(() -> server.count(table) == 3);
    cancel(job);
    assertExact(server, table, 3);
  }

  @Test
  void neitherARewoundJobNorAFreshOneMissesANewRow() throws Exception {
    JobClient first = start(rescaled(null, 1));
    tap.pour(600);
    String savepoint =
        first.triggerSavepoint(directory.toUri().toString(), SavepointFormatType.CANONICAL).get();
    tap.pour(1000);
    checkpoint(first);
    await().until(() -> server.count(table) == 1000);
    cancel(first);

    JobClient rewound = start(rescaled(savepoint, 1));
    tap.pour(1500);
    checkpoint(rewound);
    await().until(() -> server.count(table) == 1000 + 900);
    cancel(rewound);

    StreamExecutionEnvironment fresh =
        SinkCluster.env(INTERVAL, "100 ms", DIRECTORY, directory.toUri().toString());
    fresh.fromSequence(1500, 1599).map(Trade::of).sinkTo(sink().build()).uid("sink");
    fresh.execute();

    assertThat(
            server.rows(
                table, "SELECT count(), count_distinct(id) FROM " + table + " WHERE id >= 1000"))
        .containsExactly(List.of(600L, 600L));
  }

  private StreamExecutionEnvironment rescaled(String savepoint, int parallelism) {
    StreamExecutionEnvironment env =
        savepoint == null
            ? checkpointedByHand()
            : checkpointedByHand("execution.state-recovery.path", savepoint);
    trades(env, ENDLESS)
        .sinkTo(sink().setTransactionLogMaxInlineSize(MemorySize.ZERO).build())
        .uid("sink")
        .setParallelism(parallelism);
    return env;
  }

  @Test
  void unalignedCheckpointsWithoutChainingKeepUpsertsInOrder() throws Exception {
    StreamExecutionEnvironment env =
        restarting(
            INTERVAL,
            "20 ms",
            "execution.checkpointing.unaligned.enabled",
            "true",
            "pipeline.operator-chaining.enabled",
            "false");
    trades(env, 20_000).sinkTo(sink().setPrimaryKey("symbol", "time").build()).setParallelism(3);
    JobClient job = start(env);
    tap.pour(10_000);
    await().until(() -> server.count(table) > 0);
    tap.crash();
    tap.open(ENDLESS);
    job.getJobExecutionResult().get();

    assertThat(server.rows(table, "SELECT count(), min(id) FROM " + table))
        .containsExactly(List.of(5L, 19_995L));
  }

  @Test
  void concurrentCheckpointsStayExact() throws Exception {
    StreamExecutionEnvironment env =
        restarting(INTERVAL, "10 ms", "execution.checkpointing.max-concurrent-checkpoints", "3");
    trades(env, 20_000).sinkTo(sink().build()).setParallelism(2);
    JobClient job = start(env);
    for (long rows = 1000; rows < 20_000; rows += 1000) {
      tap.pour(rows);
    }
    tap.crash();
    tap.open(ENDLESS);
    job.getJobExecutionResult().get();
    assertExact(server, table, 20_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"checkpoints", "no checkpoints", "batch", "batch with a directory", "automatic"})
  void aBoundedJobStoresItsLastRows(String mode) throws Exception {
    StreamExecutionEnvironment env =
        switch (mode) {
          case "checkpoints" -> SinkCluster.env(INTERVAL, "100 ms");
          case "no checkpoints" -> SinkCluster.env();
          case "batch" -> SinkCluster.env(MODE, "BATCH");
          case "automatic" -> SinkCluster.env(MODE, "AUTOMATIC", INTERVAL, "100 ms");
          default -> SinkCluster.env(MODE, "BATCH", DIRECTORY, directory.toUri().toString());
        };
    List<Long> counts = List.of(0L, 1L, 100L, 101L);
    try (FaultProxy proxy = FaultProxy.to(server)) {
      proxy.delayReplies(Duration.ofMillis(5));
      DataStream<Trade> trades = env.fromSequence(0, 200).map(Trade::of);
      for (long count : counts) {
        trades
            .filter(trade -> trade.id() < count)
            .sinkTo(Trade.sink(proxy.url(), table + count).setBufferFlushMaxRows(100).build());
      }
      env.execute();
    }
    assertThat(counts.stream().map(count -> server.count(table + count))).isEqualTo(counts);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({INTERVAL + ", 100 ms", MODE + ", STREAMING", MODE + ", BATCH"})
  void aBoundedJobOutlastsSlowAcknowledgements(String key, String value) throws Exception {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      StreamExecutionEnvironment env = SinkCluster.env(key, value);
      trades(env, 101).sinkTo(Trade.sink(proxy.url(), table).setBufferFlushMaxRows(100).build());
      JobClient job = env.executeAsync();
      tap.pour(50);
      proxy.delayReplies(Duration.ofSeconds(2));
      tap.open(ENDLESS);
      job.getJobExecutionResult().get();
    }
    assertExact(server, table, 101);
  }

  @ParameterizedTest(name = "with a directory: {0}")
  @ValueSource(booleans = {false, true})
  void aBatchJobRestartsWhileItHasCommittedNothing(boolean withDirectory) throws Exception {
    StreamExecutionEnvironment env =
        withDirectory
            ? restarting(MODE, "BATCH", DIRECTORY, directory.toUri().toString())
            : restarting(MODE, "BATCH");
    trades(env, 1000).sinkTo(sink().build());
    JobClient job = env.executeAsync();
    tap.pour(500);
    tap.crash();
    tap.open(ENDLESS);
    job.getJobExecutionResult().get();
    assertExact(server, table, 1000);
  }

  @Test
  void withoutCheckpointsAnIdleStreamShowsAndARestartFailsRatherThanRepeatRows() throws Exception {
    StreamExecutionEnvironment env = restarting();
    trades(env, ENDLESS).sinkTo(sink().setBufferFlushInterval(Duration.ofMillis(50)).build());
    JobClient job = start(env);
    tap.pour(3);
    await().until(() -> server.count(table) == 3);
    tap.crash();

    assertThatThrownBy(() -> job.getJobExecutionResult().get())
        .hasStackTraceContaining("would now be stored twice");
    assertExact(server, table, 3);
  }

  @Test
  void atLeastOnceCommitsByRowsAndBeforeEachCheckpoint() throws Exception {
    StreamExecutionEnvironment env = checkpointedByHand();
    trades(env, ENDLESS)
        .sinkTo(
            sink()
                .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                .setBufferFlushMaxRows(1000)
                .setBufferFlushInterval(Duration.ZERO)
                .build());
    JobClient job = start(env);
    tap.pour(2500);
    assertThat(server.count(table)).isEqualTo(2000);
    checkpoint(job);
    assertThat(server.count(table)).isEqualTo(2500);
    assertThat(metric(job, "flushes.rows")).isEqualTo(2);
    assertThat(metric(job, "flushes.checkpoint")).isEqualTo(1);
    cancel(job);
  }

  @Test
  void aJournalTakesRowsThroughAnOutageAndTheCheckpointWaitsForThem() throws Exception {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      StreamExecutionEnvironment env = checkpointedByHand();
      trades(env, ENDLESS)
          .sinkTo(
              Trade.sink(proxy.url() + "sf_dir=" + directory + ";", table)
                  .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                  .setBufferFlushMaxRows(1000)
                  .build());
      JobClient job = start(env);
      proxy.refuse(true);
      proxy.reset();
      tap.pour(5500);
      proxy.heal();
      checkpoint(job);
      assertThat(server.rows(table, "SELECT count_distinct(id) FROM " + table))
          .containsExactly(List.of(5500L));
      cancel(job);
    }
  }

  @Test
  void withNoGuaranteeRowsCanGoOverUdp() throws Exception {
    try (QwpServer udp =
        QwpServer.start(s -> s.udp(true).udpCommitInterval(Duration.ofMillis(20)))) {
      StreamExecutionEnvironment env = SinkCluster.env();
      env.fromSequence(0, 199)
          .map(Trade::of)
          .sinkTo(
              Trade.sink(udp.udpUrl(), table).setDeliveryGuarantee(DeliveryGuarantee.NONE).build());
      env.execute();
      await().until(() -> udp.count(table) == 200);
      assertExact(udp, table, 200);
    }
  }

  @Test
  void aSuspendedTableIsNamedInAMetricAndAJobThatWaitsForItCanBeCancelled() throws Exception {
    StreamExecutionEnvironment env = checkpointedByHand();
    trades(env, ENDLESS).sinkTo(sink().build());
    JobClient job = start(env);
    tap.pour(3);
    server.execute("ALTER TABLE " + table + " SUSPEND WAL");
    checkpoint(job);
    await().until(() -> metric(job, "table." + table + ".suspended") == 1);
    cancel(job);
    server.execute("ALTER TABLE " + table + " RESUME WAL");
  }

  @Test
  void logsPastTheOrphanAgeAreDeletedAfterTheFirstCheckpoint() throws Exception {
    Path writer = Files.createDirectories(directory.resolve("qwp-transaction-logs/gone"));
    Path young = Files.createFile(writer.resolve("v1-2.log"));
    Path old = Files.createFile(writer.resolve("v1-1.log"));
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    StreamExecutionEnvironment env = checkpointedByHand();
    trades(env, ENDLESS).sinkTo(sink().setTransactionLogOrphanAge(Duration.ofDays(7)).build());
    JobClient job = start(env);
    assertThat(old).exists();
    checkpoint(job);
    await().until(() -> !Files.exists(old));
    cancel(job);
    assertThat(young).exists();
  }
}
