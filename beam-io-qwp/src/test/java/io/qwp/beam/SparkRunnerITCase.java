package io.qwp.beam;

import static io.qwp.beam.Pipelines.assertNoStagingTable;
import static io.qwp.beam.Pipelines.create;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.ticks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.testkit.QwpServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Breaks tasks of a local Spark. {@code ./dev beam spark} puts Spark on the class path. */
@EnabledIfSystemProperty(named = "qwp.beam.spark", matches = "true")
class SparkRunnerITCase {
  private static final int ROWS = 1000;
  private static final AtomicBoolean FAILED = new AtomicBoolean();
  private static final AtomicInteger COMPUTED = new AtomicInteger();

  @TempDir private static Path directory;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("spark");
  private final QwpIO.Write<Row> write = QwpIO.<Row>write().withUrl(server.url()).to(table);

  @BeforeAll
  static void configure() {
    System.setProperty("spark.local.dir", directory.toString());
    System.setProperty("spark.ui.enabled", "false");
    System.setProperty("spark.driver.host", "127.0.0.1");
    System.setProperty("spark.driver.bindAddress", "127.0.0.1");
    System.setProperty("spark.default.parallelism", "2");
  }

  @BeforeEach
  void reset() {
    FAILED.set(false);
    COMPUTED.set(0);
  }

  @Test
  void aTaskThatFailsAfterTheMoveStoresNothingTwice() {
    Pipeline pipeline = spark();
    twins(pipeline).apply(write).getRowCounts().apply(ParDo.of(new FailOnce<>(false)));
    run(pipeline);

    assertStoredOnce();
  }

  @Test
  void aWriteThatIsComputedAgainAfterItsShuffleWasLostStoresNothingTwice() {
    Pipeline pipeline = spark();
    twins(pipeline).apply(write).getRowCounts().apply(ParDo.of(new FailOnce<>(true)));
    run(pipeline);

    assertThat(COMPUTED).hasValueGreaterThanOrEqualTo(2 * ROWS);
    assertStoredOnce();
  }

  @Test
  void aBundleThatFailsAfterItHasStagedRowsIsReplacedByItsRetry() {
    // These rows outgrow a transaction, so the first of them are committed before the failure.
    Schema schema = Schema.builder().addInt64Field("id").addByteArrayField("blob").build();
    String target = table;
    Pipeline pipeline = spark();
    pipeline
        .apply(Create.of(0))
        .apply(
            FlatMapElements.into(TypeDescriptors.longs()).via(unused -> Pipelines.range(0, ROWS)))
        .apply(
            MapElements.into(TypeDescriptors.rows())
                .via(
                    n -> {
                      if (n == ROWS - 1 && !FAILED.getAndSet(true)) {
                        COMPUTED.set((int) stagedRows(target));
                        throw new IllegalStateException("a failure on purpose");
                      }
                      return Pipelines.row(schema, n / 2, new byte[40_000]);
                    }))
        .setRowSchema(schema)
        .apply(write);
    run(pipeline);

    assertThat(COMPUTED).as("rows that the failed attempt had staged").hasPositiveValue();
    assertStoredOnce();
  }

  private static long stagedRows(String target) {
    QwpServer server = QwpServer.shared();
    String tables = "SELECT table_name FROM tables() WHERE table_name LIKE '%stage%" + target + "'";
    return server.query(tables).stream().mapToLong(row -> server.count((String) row.get(0))).sum();
  }

  @Test
  void anUnboundedWriteIsRefused() {
    PCollection<Row> rows =
        create(spark(), ticks(1)).setIsBoundedInternal(PCollection.IsBounded.UNBOUNDED);

    assertThatThrownBy(() -> rows.apply(write)).hasMessageContaining("Spark computes lost data");
  }

  /** Each row comes twice, and gets its time from the clock. */
  private static PCollection<Row> twins(Pipeline pipeline) {
    Schema ids = Schema.builder().addInt64Field("id").build();
    return create(pipeline, ticks(ROWS))
        .apply(
            MapElements.into(TypeDescriptors.rows())
                .via(
                    row -> {
                      COMPUTED.incrementAndGet();
                      return Pipelines.row(ids, row.getInt64("id") / 2);
                    }))
        .setRowSchema(ids);
  }

  private void assertStoredOnce() {
    assertThat(FAILED).isTrue();
    assertThat(
            server.rows(table, "SELECT n, count() FROM (SELECT id, count() n FROM " + table + ")"))
        .containsExactly(List.of(2L, ROWS / 2L));
    assertNoStagingTable(server, table);
  }

  private static Pipeline spark() {
    return Pipeline.create(
        PipelineOptionsFactory.fromArgs(
                "--runner=SparkRunner",
                "--sparkMaster=local[2,4]",
                "--enableSparkMetricSinks=false")
            .create());
  }

  private static final class FailOnce<T> extends DoFn<T, T> {
    private final boolean losesShuffle;

    FailOnce(boolean losesShuffle) {
      this.losesShuffle = losesShuffle;
    }

    @ProcessElement
    public void fail() throws Exception {
      if (FAILED.getAndSet(true)) {
        return;
      }
      if (losesShuffle) {
        // A lost executor takes its shuffle files and its cache with it.
        Object spark = Class.forName("org.apache.spark.SparkEnv").getMethod("get").invoke(null);
        Object blocks = spark.getClass().getMethod("blockManager").invoke(spark);
        for (int rdd = 0; rdd < 100; rdd++) {
          blocks.getClass().getMethod("removeRdd", int.class).invoke(blocks, rdd);
        }
        try (Stream<Path> files = Files.walk(directory)) {
          for (Path file :
              files.filter(f -> f.toFile().getName().startsWith("shuffle_")).toList()) {
            Files.delete(file);
          }
        }
      }
      throw new IllegalStateException("a failure on purpose");
    }
  }
}
