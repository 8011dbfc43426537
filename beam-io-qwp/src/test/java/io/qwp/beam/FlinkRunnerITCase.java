package io.qwp.beam;

import static io.qwp.beam.Pipelines.assertExact;
import static io.qwp.beam.Pipelines.insertTicks;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.tickTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.transforms.Select;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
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
    }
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

  private static final class Fail extends DoFn<Long, Void> {
    private final String table;

    Fail(String table) {
      this.table = table;
    }

    @ProcessElement
    public void failIfDue() {
      Long size = FAIL_AT.peek();
      if (size != null && QwpServer.shared().count(table) >= size && FAIL_AT.remove(size)) {
        throw new IllegalStateException("a failure on purpose");
      }
    }
  }
}
