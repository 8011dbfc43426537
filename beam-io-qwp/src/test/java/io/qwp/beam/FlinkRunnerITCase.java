package io.qwp.beam;

import static io.qwp.beam.Pipelines.assertExact;
import static io.qwp.beam.Pipelines.assertNoStagingTable;
import static io.qwp.beam.Pipelines.create;
import static io.qwp.beam.Pipelines.insertTicks;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.tickTable;
import static io.qwp.beam.Pipelines.ticks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.transforms.Select;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.WithTimestamps;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Fails jobs on Beam's Flink runner just after a bundle was acknowledged, so that it runs again.
 */
class FlinkRunnerITCase {
  /** The job fails once when its table has reached each of these sizes. */
  private static final Queue<Long> FAIL_AT = new ConcurrentLinkedQueue<>();

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("flink");

  @TempDir private Path directory;

  @BeforeEach
  void configure() throws IOException {
    FAIL_AT.clear();
    Files.writeString(
        directory.resolve("config.yaml"),
        """
        rest.bind-address: 127.0.0.1
        rest.bind-port: 0
        jobmanager.bind-host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        """);
  }

  @Test
  void aBatchCopyIsExactThroughAFailedBundleAndALostReply() {
    String origin = tickTable(server, 20_000);
    try (FaultProxy proxy = FaultProxy.to(server)) {
      CompletableFuture<Void> lost = proxy.dropNextCommitReply();
      Pipeline pipeline = flink();
      pipeline
          .apply(QwpIO.read().withUrl(server.url()).from(origin).withSplits(4))
          // Without their timestamps, rows get them from the clock.
          .apply(Select.fieldNames("id"))
          .apply(QwpIO.write().withUrl(proxy.url()).to(table))
          .getRowCounts()
          .apply(ParDo.of(new Fail(table)));
      FAIL_AT.add(1L);
      run(pipeline);

      assertThat(lost).isCompleted();
      assertThat(FAIL_AT).isEmpty();
      assertExact(server, table, 20_000);
      assertNoStagingTable(server, table);
    }
  }

  @Test
  void aBoundedWriteIsExactWhenAJobWithoutCheckpointsStartsOver() {
    Pipeline pipeline = flink("--streaming");
    Collected<Long> counts =
        Collected.from(
            create(pipeline, ticks(100))
                .apply(WithTimestamps.of(row -> new org.joda.time.Instant(row.getInt64("id"))))
                .apply(Window.into(FixedWindows.of(org.joda.time.Duration.millis(60))))
                .apply(QwpIO.write().withUrl(server.url()).to(table))
                .getRowCounts()
                .apply(ParDo.of(new Fail(table)))
                .apply(Sum.longsGlobally().withoutDefaults()));
    FAIL_AT.add(1L);
    run(pipeline);

    assertThat(FAIL_AT).isEmpty();
    assertExact(server, table, 100);
    assertThat(counts.values()).containsExactlyInAnyOrder(60L, 40L);
    assertNoStagingTable(server, table);
  }

  /**
   * The checkpoint is of this pipeline on the first release. Its read had passed 20 rows, and the
   * last ten of them were waiting for the checkpoint, to be written.
   */
  @Test
  void aCheckpointOfTheFirstReleaseIsRestored() throws Exception {
    Path checkpoint = Files.createDirectory(directory.resolve("checkpoint"));
    try (InputStream stored =
        new GZIPInputStream(getClass().getResourceAsStream("/checkpoints/first-release.gz"))) {
      Files.copy(stored, checkpoint.resolve("_metadata"));
    }
    String origin = tickTable(server, 30);
    server.execute(
        "CREATE TABLE %s (id LONG, timestamp TIMESTAMP, _qwp_id LONG) TIMESTAMP(timestamp) PARTITION BY DAY WAL DEDUP UPSERT KEYS(id, timestamp, _qwp_id)"
            .formatted(table));
    server.execute(
        "INSERT INTO %s SELECT x - 1, 0::TIMESTAMP, x FROM long_sequence(10)".formatted(table));
    server.execute(
        "INSERT INTO %s VALUES (10, '2027-01-02T18:24:19.633000Z', -9161748568491019023)"
            .formatted(table));
    Files.writeString(
        directory.resolve("config.yaml"),
        "execution.state-recovery.path: " + checkpoint.toUri(),
        StandardOpenOption.APPEND);
    Pipeline pipeline =
        flink("--streaming", "--checkpointingInterval=200", "--maxBundleTimeMills=50");
    pipeline
        .apply(QwpIO.read().withUrl(server.url()).from(origin).withContinuousReading())
        .apply(Select.fieldNames("id"))
        .apply(QwpIO.write().withUrl(server.url()).to(table))
        .getRowCounts()
        .apply("Fail", ParDo.of(new Fail(table)));
    FAIL_AT.addAll(List.of(30L, 30L, 30L));

    assertThatThrownBy(() -> run(pipeline)).hasStackTraceContaining("a failure on purpose");

    assertExact(server, table, 30);
  }

  @Test
  void aStreamingCopyIsExactThroughAFailoverAndALostReply() throws Exception {
    String origin = tickTable(server, 5000);
    try (FaultProxy proxy = FaultProxy.to(server)) {
      CompletableFuture<Void> lost = proxy.dropNextCommitReply();
      Pipeline pipeline =
          flink("--streaming", "--checkpointingInterval=200", "--maxBundleTimeMills=50");
      pipeline
          .apply(
              QwpIO.read()
                  .withUrl(server.url())
                  .from(origin)
                  .withContinuousReading()
                  .withPollInterval(Duration.ofMillis(20)))
          .apply(Select.fieldNames("id"))
          .apply(QwpIO.write().withUrl(proxy.url()).to(table))
          .getRowCounts()
          .apply(ParDo.of(new Fail(table)));
      FAIL_AT.addAll(List.of(1L, 5001L, 8000L));
      CompletableFuture<PipelineResult> job = CompletableFuture.supplyAsync(() -> run(pipeline));

      awaitRows(job, 5000, 2);
      // The second failure meets a tail that has a position in the checkpoint.
      insertTicks(server, origin, 5000, 7999);
      awaitRows(job, 7999, 1);
      // With its restarts used up, the job ends.
      insertTicks(server, origin, 7999, 8000);
      assertThatThrownBy(() -> job.get(1, TimeUnit.MINUTES))
          .hasStackTraceContaining("a failure on purpose");

      assertThat(lost).isCompleted();
      assertExact(server, table, 8000);
    }
  }

  private void awaitRows(CompletableFuture<?> job, long rows, int failuresLeft) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> job.isDone() || (FAIL_AT.size() <= failuresLeft && server.count(table) >= rows));
  }

  private Pipeline flink(String... args) {
    List<String> all = new ArrayList<>(List.of(args));
    all.addAll(
        List.of(
            "--runner=FlinkRunner",
            "--flinkMaster=[local]",
            "--flinkConfDir=" + directory,
            "--parallelism=2",
            "--numberOfExecutionRetries=2",
            "--executionRetryDelay=0"));
    return Pipeline.create(PipelineOptionsFactory.fromArgs(all.toArray(String[]::new)).create());
  }

  private static final class Fail extends DoFn<Long, Long> {
    private final String table;

    Fail(String table) {
      this.table = table;
    }

    @ProcessElement
    public void failIfDue(@Element Long count, OutputReceiver<Long> out) {
      Long size = FAIL_AT.peek();
      if (size != null && QwpServer.shared().count(table) >= size && FAIL_AT.remove(size)) {
        throw new IllegalStateException("a failure on purpose");
      }
      out.output(count);
    }
  }
}
