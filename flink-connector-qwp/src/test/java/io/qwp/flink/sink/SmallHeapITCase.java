package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Jobs of one huge checkpoint, each on a cluster in a process whose whole heap is 256 MB. */
@Tag("long")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class SmallHeapITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("huge");

  @TempDir Path directory;

  /** Takes the URL, the table, a directory, and the numbers of rows and of symbols. */
  public static void main(String[] args) throws Exception {
    long symbols = Long.parseLong(args[4]);
    Configuration config = SharedCluster.loopback();
    config.setString("execution.checkpointing.interval", SinkCluster.BY_HAND);
    config.setString("execution.checkpointing.min-pause", SinkCluster.BY_HAND);
    config.setString("execution.checkpointing.dir", args[2]);
    config.setString("restart-strategy.type", "none");
    config.setString("pipeline.object-reuse", "true");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, config);
    env.fromSequence(0, Long.parseLong(args[3]) - 1)
        .map(id -> new Trade(id, "symbol-" + id % symbols, Instant.ofEpochMilli(id)))
        .sinkTo(Trade.sink(args[0], args[1]).setSymbolCapacity((int) symbols).build());
    int status = 1;
    try {
      env.execute();
      status = 0;
    } catch (Exception e) {
      e.printStackTrace();
    }
    System.exit(status);
  }

  private void run(String url, long rows, long symbols) throws Exception {
    Path output = directory.resolve("output");
    Process job =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                // A TaskManager's default: the framework's 128 MB and the network's 64 MB.
                "-XX:MaxDirectMemorySize=192m",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                url,
                table,
                directory.toUri().toString(),
                Long.toString(rows),
                Long.toString(symbols))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      int status = job.waitFor();
      assertThat(status).as(Files.readString(output)).isZero();
    } finally {
      job.destroyForcibly();
    }
    SinkCluster.await()
        .atMost(10, TimeUnit.MINUTES)
        .ignoreExceptions()
        .until(() -> server.count(table) >= rows);
    assertThat(
            server.query(
                "SELECT count(), sum(id) FROM %s WHERE symbol = concat('symbol-', id %% %d)"
                    .formatted(table, symbols)))
        .containsExactly(List.of(rows, rows * (rows - 1) / 2));
    assertThat(server.count(table)).isEqualTo(rows);
  }

  @Test
  void twentyMillionRowsCommitInOneCheckpoint() throws Exception {
    run(server.url(), 20_000_000, 100);
  }

  @Test
  void moreSymbolsThanAConnectionHoldsPassThroughOneSubtaskAndAReconnect() throws Exception {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      proxy.recordFrames(false);
      AtomicInteger frames = new AtomicInteger();
      CompletableFuture<Void> cut =
          proxy.cutBefore(frame -> frame.isDeferred() && frames.incrementAndGet() == 20);
      run(proxy.url(), 2_500_000, 2_500_000);
      assertThat(cut).isDone();
    }
  }
}
