package io.qwp.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.scan.TailSettings.LateRows;
import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class SourceRecoveryITCase {
  private static final QwpServer SERVER = QwpServer.shared();

  private final String table = QwpServer.uniqueTable("recovery");
  private final Collected collected = new Collected();
  private final QwpSourceBuilder builder =
      QwpSource.builder()
          .setUrl(SERVER.url())
          .setTable(table)
          .setPollInterval(Duration.ofMillis(10));
  private JobClient job;

  @AfterEach
  void cancelJob() throws Exception {
    if (job != null && !job.getJobExecutionResult().isDone()) {
      job.cancel().exceptionally(alreadyEnded -> null).get();
    }
  }

  @Test
  void emitsEachRowOnceAcrossFailoversAndDisconnects() throws Exception {
    insert(1, 200_000, "x / 7 * 10000000");
    try (FaultProxy proxy = FaultProxy.to(SERVER)) {
      builder.setUrl(proxy.url() + "max_batch_rows=1000;").setSplits(5);
      var cut = proxy.cutAfterReplyBytes(100_000);
      collected.failing(3);

      start(2, SharedCluster.recovering()).getJobExecutionResult().get();

      assertThat(cut).isDone();
    }
    assertThat(collected.failuresLeft()).isZero();
    assertThat(collected.ids()).isEqualTo(ids(200_000));
  }

  @Test
  void resumesInsideATimestampWithTooManyRowsToHold() throws Exception {
    insert(1, 150_000, "5");
    collected.failing(2);

    start(1, SharedCluster.recovering()).getJobExecutionResult().get();

    assertThat(collected.failuresLeft()).isZero();
    assertThat(collected.ids()).isEqualTo(ids(150_000));
  }

  @Test
  void rescalesFromSavepointsAndThenFollowsTheTable(@TempDir Path savepoints) throws Exception {
    insert(1, 300_000, "x / 3");
    builder.setSplits(6).setContinuous(true).setParallelHistory(true).setRecentRows(1_000);
    collected.crawl(true);
    Configuration config = new Configuration();
    for (int parallelism : new int[] {1, 4, 2}) {
      int before = collected.ids().length;
      collected.forget();
      start(parallelism, config);
      awaitTrue(() -> collected.subtasks() == parallelism && collected.ids().length > before);
      CommonTestUtils.waitForAllTaskRunning(SharedCluster.get(), job.getJobID(), false);
      String savepoint =
          job.stopWithSavepoint(false, savepoints.toString(), SavepointFormatType.CANONICAL).get();
      config.setString("execution.state-recovery.path", savepoint);
    }
    assertThat(collected.ids().length).isLessThan(300_000);
    collected.crawl(false);
    collected.forget();

    start(1, config);
    insert(300_001, 10, "100000");

    awaitIds(300_010);
    insert(300_011, 99, "x * 1000");
    awaitIds(300_109);
  }

  @Test
  void followsLateRowsAcrossAFailoverAndFailsForGoodOnAChangedOne() throws Exception {
    insert(1, 2_000, "1000");
    builder.setContinuous(true);
    collected.failing(1);
    start(2, SharedCluster.recovering());
    awaitTrue(() -> collected.failuresLeft() == 0);
    insert(2_001, 3_000, "1000");
    awaitIds(5_000);

    insert(5_001, 1, "999");
    awaitIds(5_001);

    SERVER.execute("UPDATE " + table + " SET id = 0 WHERE id = 7");
    assertThatThrownBy(() -> job.getJobExecutionResult().get())
        .rootCause()
        .hasMessageContainingAll("1 row(s)", table);
  }

  @Test
  void findsLateRowsInAHistoryThatWasReadInParallelAcrossFailovers() throws Exception {
    insert(1, 100_000, "x");
    builder.setSplits(5).setContinuous(true).setParallelHistory(true).setRecentRows(1_000);
    collected.failing(3);
    start(3, SharedCluster.recovering());
    for (int late = 0; late < 3; late++) {
      int failuresLeft = 2 - late;
      insert(100_001 + 50 * late, 50, "x * 1999");
      awaitTrue(() -> collected.failuresLeft() <= failuresLeft);
    }

    awaitIds(100_150);
  }

  @Test
  void restoresASavepointOfStoredFormatOne(@TempDir Path savepoint) throws Exception {
    try (InputStream metadata = getClass().getResourceAsStream("/savepoints/source-v1/_metadata")) {
      Files.copy(metadata, savepoint.resolve("_metadata"));
    }
    insert(1, 1_000, "x / 3");
    insert(1_001, 2, "332 + x");
    Configuration config = new Configuration();
    config.setString("execution.state-recovery.path", savepoint.toUri().toString());
    builder.setContinuous(true);

    start(3, config);
    awaitTrue(() -> collected.ids().length >= 2);
    insert(1_003, 1, "400");
    awaitTrue(() -> collected.ids().length >= 3);

    assertThat(collected.ids()).containsExactly(1_001, 1_002, 1_003);
  }

  @Test
  void reportsRecordsLateRowsAndSuspensionAsMetrics() throws Exception {
    insert(1, 1_000, "x + 10");
    builder.setContinuous(true).setLateRows(LateRows.COUNT);
    start(1, new Configuration());
    awaitIds(1_000);

    SERVER.execute("UPDATE " + table + " SET id = -id WHERE id <= 2");
    awaitTrue(() -> metric("numLateRecords") == 2);
    SERVER.execute("ALTER TABLE " + table + " SUSPEND WAL");
    insert(1_001, 5, "5000");
    awaitTrue(() -> metric("tableSuspended") == 1);
    SERVER.execute("ALTER TABLE " + table + " RESUME WAL");

    awaitIds(1_005);
    awaitTrue(
        () ->
            metric("numRecordsIn") == 1_005
                && metric("pendingRecords") == 0
                && metric("tableSuspended") == 0);
    assertThat(metric("currentFetchEventTimeLag")).isPositive();
  }

  @Test
  void failsForGoodWhenASuspendedTableHidesAcknowledgedRows() throws Exception {
    insert(1, 1, "1");
    SERVER.awaitApplied(table);
    SERVER.execute("ALTER TABLE " + table + " SUSPEND WAL");
    insert(2, 1, "2");

    start(1, SharedCluster.recovering());

    assertThatThrownBy(() -> job.getJobExecutionResult().get())
        .rootCause()
        .hasMessageContainingAll(table, "suspended", "RESUME WAL");
  }

  private JobClient start(int parallelism, Configuration config) throws Exception {
    StreamExecutionEnvironment env = SharedCluster.environment(parallelism, config);
    QwpSource<Long> source =
        builder.build(
            batch -> {
              ColumnView ids = batch.column("id");
              return ids::getLong;
            },
            Types.LONG);
    env.fromSource(source, WatermarkStrategy.noWatermarks(), "questdb")
        .uid("source")
        .map(collected)
        .uid("collected")
        // One failover region: Flink can end the JVM when a region restarts inside a checkpoint.
        .rebalance()
        .sinkTo(new DiscardingSink<>());
    job = env.executeAsync();
    return job;
  }

  private void insert(long firstId, long rows, String time) {
    SERVER.execute(
        "CREATE TABLE IF NOT EXISTS %s (id LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, id)"
            .formatted(table));
    SERVER.execute(
        "INSERT INTO %s SELECT x + %d, cast(%s AS TIMESTAMP) FROM long_sequence(%d)"
            .formatted(table, firstId - 1, time, rows));
  }

  private long metric(String name) {
    var metric =
        SharedCluster.METRICS.findOperatorMetricGroups(job.getJobID(), "questdb").stream()
            .map(group -> SharedCluster.METRICS.getMetricsByGroup(group).get(name))
            .findFirst()
            .orElseThrow();
    return metric instanceof Counter counter
        ? counter.getCount()
        : ((Number) ((Gauge<?>) metric).getValue()).longValue();
  }

  private void awaitIds(int count) {
    awaitTrue(() -> collected.ids().length >= count);
    assertThat(collected.ids()).isEqualTo(ids(count));
  }

  private void awaitTrue(Callable<Boolean> condition) {
    var result = job.getJobExecutionResult();
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(20))
        .failFast(() -> assertThat(result).isNotDone())
        .until(condition);
  }

  private static long[] ids(int count) {
    return LongStream.rangeClosed(1, count).toArray();
  }
}
