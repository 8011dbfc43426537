package io.qwp.beam;

import static io.qwp.beam.Pipelines.START;
import static io.qwp.beam.Pipelines.TICKS;
import static io.qwp.beam.Pipelines.create;
import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.row;
import static io.qwp.beam.Pipelines.tick;
import static io.qwp.beam.Pipelines.ticks;
import static io.qwp.beam.Pipelines.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.beam.internal.types.Packets;
import io.qwp.testkit.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.CrashingRunner;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class QwpIOTest {
  private static final String URL = "ws::addr=127.0.0.1:1;";
  private static final String FLINK = "--runner=FlinkRunner";
  private static final QwpIO.Write<Row> WRITE = QwpIO.<Row>write().withUrl(URL).to("t");
  private static final QwpIO.Read<Row> READ = QwpIO.read().withUrl(URL).from("t").withSchema(TICKS);

  @Test
  void eachSettingChecksItsArgumentAtOnce() {
    assertThatThrownBy(() -> WRITE.withUrl("ws::adr=x;")).hasMessageContaining("adr");
    assertThatThrownBy(() -> WRITE.withUrl("udp::addr=127.0.0.1:1;")).hasMessageContaining("ws::");
    assertThatThrownBy(() -> WRITE.to("a/b")).hasMessageContaining("a/b");
    assertThatThrownBy(() -> WRITE.withDeadLetterTable("a/b")).hasMessageContaining("a/b");
    assertThatThrownBy(() -> WRITE.withColumnTypes("id UID")).hasMessageContaining("id UID");
    assertThatThrownBy(() -> WRITE.withPartitionBy("minute")).hasMessageContaining("minute");
    assertThatThrownBy(() -> WRITE.withTtl("soon")).hasMessageContaining("soon");
    assertThatThrownBy(() -> WRITE.withSymbolCapacity(1)).hasMessageContaining("capacity");
    assertThatThrownBy(() -> WRITE.withCommitTimeout(Duration.ZERO))
        .hasMessageContaining("positive");
    assertThatThrownBy(() -> READ.withSplits(0)).hasMessageContaining("splits");
    assertThatThrownBy(() -> READ.withFilter(" ")).hasMessageContaining("blank");
    assertThatThrownBy(() -> READ.withLateness(Duration.ofSeconds(-1)))
        .hasMessageContaining("lateness");
    assertThatThrownBy(() -> READ.withPollInterval(Duration.ZERO))
        .hasMessageContaining("poll interval");
  }

  @Test
  void aWriteThatCannotWorkIsRefusedWhileThePipelineIsBuilt() {
    Schema clash = Schema.builder().addRowField("tick", TICKS).addInt64Field("tick_id").build();

    assertThatThrownBy(() -> apply(QwpIO.<Row>write().to("t"))).hasMessageContaining("withUrl()");
    assertThatThrownBy(() -> apply(QwpIO.<Row>write().withUrl(URL))).hasMessageContaining("to()");
    assertThatThrownBy(() -> apply(WRITE.withUrl(URL + "auto_flush_rows=5;")))
        .hasMessageContaining("Remove 'auto_flush_rows'");
    assertThatThrownBy(() -> apply(WRITE.withTimestampColumn("id")))
        .hasMessageContaining("withTimestampUnit()");
    assertThatThrownBy(() -> apply(WRITE.withSymbolColumns("sym")))
        .hasMessageContaining("'sym' is not among");
    assertThatThrownBy(() -> apply(WRITE).getFailedRows()).hasMessageContaining("withFailedRows()");
    assertThatThrownBy(() -> create(direct(), List.of(row(clash, tick(1), 1L))).apply(WRITE))
        .hasMessageContaining("'tick.id' and 'tick_id'");
    assertThatThrownBy(() -> direct().apply(Create.of(1)).apply(QwpIO.write().withUrl(URL).to("t")))
        .hasMessageContaining("schema");
  }

  @Test
  void aReadThatCannotWorkIsRefusedWhileThePipelineIsBuilt() {
    assertThatThrownBy(() -> direct().apply(READ.fromQuery("SELECT 1")))
        .hasMessageContaining("either a table");
    assertThatThrownBy(() -> direct().apply(READ.withLateness(Duration.ofSeconds(1))))
        .hasMessageContaining("withContinuousReading()");
    assertThatThrownBy(() -> direct().apply(READ.withStartTime(START).withEndTime(Instant.EPOCH)))
        .hasMessageContaining("after the end");
    assertThatThrownBy(
            () ->
                direct()
                    .apply(READ.withContinuousReading().withStartAtLatest().withStartTime(START)))
        .hasMessageContaining("either");
    assertThatThrownBy(() -> direct().apply(READ.withColumns("price")))
        .hasMessageContaining("'price'");
    assertThatThrownBy(() -> direct().apply(QwpIO.read().withUrl(URL).from("t").as(String.class)))
        .hasMessageContaining("has no schema");
  }

  @Test
  void aReadWithASchemaIsBuiltWithoutTheServer() {
    assertThat(direct().apply(READ.withColumns("TS")).getSchema().getFieldNames())
        .containsExactly("ts");
  }

  @Test
  void theStampsOfAnUnboundedWriteAreMadeStableInTheWayThatTheRunnerNeeds() {
    String checkpoints = "--checkpointingInterval=100";

    assertThat(boundary(WRITE)).isEqualTo("shuffle");
    assertThat(boundary(WRITE, FLINK, checkpoints)).isEqualTo("checkpoint");
    assertThat(boundary(WRITE.withRequiresStableInput())).isEqualTo("checkpoint");
    assertThat(boundary(WRITE.withAtLeastOnce(), FLINK, checkpoints)).isEmpty();
    assertThat(boundary(WRITE.withPrimaryKey("ts"), FLINK)).isEmpty();
    assertThat(boundary(WRITE.withPrimaryKey("ts").withDeadLetterTable("dead")))
        .isEqualTo("shuffle");
  }

  @Test
  void anUnboundedWriteThatCouldStoreRowsTwiceIsRefused() {
    assertThatThrownBy(() -> boundary(WRITE, FLINK))
        .hasMessageContainingAll(
            "--checkpointingInterval", "withPrimaryKey()", "withAtLeastOnce()");
    assertThatThrownBy(() -> boundary(WRITE.withRequiresStableInput(), FLINK))
        .hasMessageContaining("without checkpoints");
    assertThatThrownBy(
            () -> boundary(WRITE, FLINK, "--checkpointingInterval=1", "--enableStableInputDrain"))
        .hasMessageContaining("savepoint");
    assertThatThrownBy(() -> boundary(WRITE, "--runner=" + CrashingRunner.class.getName()))
        .hasMessageContaining("CrashingRunner may compute a step again");
  }

  @Test
  void withNoUrlTheEnvironmentGivesItAndASecretStaysOutOfThePipeline() {
    try (Environment unused =
        Environment.with(
            Map.of("QDB_CLIENT_CONF", URL + "token=hunter2;", "QWP_WORD", "hunter2"))) {
      Pipeline pipeline = direct();
      PCollection<Row> rows = pipeline.apply(QwpIO.read().from("t").withSchema(TICKS));
      rows.apply("By the variable", QwpIO.write().to("t"));
      rows.apply("By a reference", WRITE.withCredentials("ann", "${env:QWP_WORD}"));
      List<String> steps = new ArrayList<>();
      pipeline.traverseTopologically(
          new Pipeline.PipelineVisitor.Defaults() {
            @Override
            public void visitPrimitiveTransform(TransformHierarchy.Node node) {
              if (node.getTransform() instanceof ParDo.MultiOutput<?, ?> step) {
                steps.add(
                    new String(SerializableUtils.serializeToByteArray(step.getFn()), ISO_8859_1));
              }
            }
          });

      assertThat(String.join("", steps)).contains("${env:QWP_WORD}").doesNotContain("hunter2");
    }
  }

  @Test
  void displayDataHasTheSettingsAndNoSecret() {
    Map<String, String> write =
        display(
            WRITE
                .withUrl(URL + "username=ann;password=hunter2;")
                .withPrimaryKey("id", "ts")
                .withAtLeastOnce());
    Map<String, String> read =
        display(READ.withToken("hunter2").withFilter("id > 1").withContinuousReading());

    assertThat(write)
        .containsEntry("table", "t")
        .containsEntry("primaryKey", "id, ts")
        .containsEntry("deliveryGuarantee", "at-least-once");
    assertThat(read).containsEntry("filter", "id > 1").containsEntry("pollInterval", "PT0.25S");
    assertThat(write.get("url")).contains("127.0.0.1:1");
    assertThat(write + " " + read).doesNotContain("hunter2");
    assertThat(display(WRITE)).doesNotContainKey("primaryKey");
  }

  @Test
  void aPacketOfAnUnknownVersionIsRefused() {
    assertThatThrownBy(() -> Packets.open(new byte[] {9})).hasMessageContaining("version 9");
  }

  private static WriteResult apply(QwpIO.Write<Row> write) {
    return create(direct(), ticks(1)).apply(write);
  }

  private static String boundary(QwpIO.Write<Row> write, String... options) {
    StringBuilder found = new StringBuilder();
    create(direct(options), ticks(1))
        .setIsBoundedInternal(PCollection.IsBounded.UNBOUNDED)
        .apply(write)
        .getPipeline()
        .traverseTopologically(
            new Pipeline.PipelineVisitor.Defaults() {
              @Override
              public void visitPrimitiveTransform(TransformHierarchy.Node node) {
                if (node.getTransform() instanceof org.apache.beam.sdk.transforms.GroupByKey) {
                  found.append("shuffle");
                } else if (node.getTransform() instanceof ParDo.MultiOutput<?, ?> step
                    && DoFnSignatures.signatureForDoFn(step.getFn())
                        .processElement()
                        .requiresStableInput()) {
                  found.append("checkpoint");
                }
              }
            });
    return found.toString();
  }

  private static Map<String, String> display(PTransform<?, ?> transform) {
    return DisplayData.from(transform).items().stream()
        .collect(Collectors.toMap(DisplayData.Item::getKey, item -> item.getValue().toString()));
  }
}
