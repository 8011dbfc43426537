package io.qwp.beam.providers;

import static io.qwp.beam.Pipelines.TICKS;
import static io.qwp.beam.Pipelines.create;
import static io.qwp.beam.Pipelines.direct;
import static io.qwp.beam.Pipelines.ids;
import static io.qwp.beam.Pipelines.range;
import static io.qwp.beam.Pipelines.row;
import static io.qwp.beam.Pipelines.run;
import static io.qwp.beam.Pipelines.tick;
import static io.qwp.beam.Pipelines.tickTable;
import static io.qwp.beam.Pipelines.ticks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.beam.Collected;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.beam.model.expansion.v1.ExpansionApi;
import org.apache.beam.model.pipeline.v1.ExternalTransforms;
import org.apache.beam.model.pipeline.v1.RunnerApi;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.expansion.service.ExpansionService;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaTranslation;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.construction.BeamUrns;
import org.apache.beam.sdk.util.construction.PipelineTranslation;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.beam.vendor.grpc.v1p69p0.com.google.protobuf.ByteString;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.stub.StreamObserver;
import org.junit.jupiter.api.Test;

/** Calls the expansion service as another SDK does, but without a socket. */
class ExpansionServiceITCase {
  private static final String READ = "beam:schematransform:io.qwp:qwp_read:v1";
  private static final String WRITE = "beam:schematransform:io.qwp:qwp_write:v1";
  private static final ExpansionService SERVICE = new ExpansionService();

  private final QwpServer server = QwpServer.shared();

  @Test
  void theServiceFindsAndExpandsARead() throws Exception {
    Row configuration = configure(READ, Map.of("url", server.url(), "table", tickTable(server, 1)));

    ExpansionApi.ExpansionResponse response =
        expand(READ, configuration, RunnerApi.Components.getDefaultInstance(), Map.of());

    assertThat(outputSchema(response, "output").getFields())
        .containsExactly(Field.nullable("id", FieldType.INT64), Field.of("ts", FieldType.STRING));
  }

  @Test
  void theServiceFindsAndExpandsAWrite() throws Exception {
    Pipeline upstream = direct();
    upstream
        .apply(Impulse.create())
        .apply("Rows", MapElements.into(TypeDescriptors.rows()).via(unused -> tick(0)))
        .setRowSchema(TICKS);
    RunnerApi.Components components = PipelineTranslation.toProto(upstream).getComponents();
    String rows =
        components.getTransformsOrThrow("Rows").getOutputsMap().values().iterator().next();
    Row configuration =
        configure(
            WRITE, Map.of("url", server.url(), "table", "t", "error_handling", errorsTo("bad")));

    ExpansionApi.ExpansionResponse response =
        expand(WRITE, configuration, components, Map.of("input", rows));

    assertThat(outputSchema(response, "bad").getFieldNames())
        .startsWith("failed_row", "error_message");
  }

  @Test
  void theTransformsWriteAndReadAsConfigured() {
    String table = QwpServer.uniqueTable("portable");
    List<Row> input = new ArrayList<>(ticks(10));
    input.add(row(TICKS, -1L, null));
    Pipeline writing = direct();
    Row write =
        configure(
            WRITE,
            Map.of(
                "url",
                server.url(),
                "table",
                table,
                "primary_key",
                List.of("id; TS"),
                "at_least_once",
                false,
                "error_handling",
                errorsTo("bad")));
    Collected<Row> bad =
        Collected.from(
            PCollectionRowTuple.of("input", create(writing, input))
                .apply(new QwpWriteSchemaTransformProvider().from(write))
                .get("bad"));
    run(writing);

    Pipeline reading = direct();
    Row read =
        configure(
            READ,
            Map.of(
                "url",
                server.url(),
                "table",
                table,
                "start_time",
                "2026-01-05 09:00:04",
                "end_time",
                "2026-01-05T11:00:08+02:00",
                "splits",
                2));
    Collected<Row> rows =
        Collected.from(
            PCollectionRowTuple.empty(reading)
                .apply(new QwpReadSchemaTransformProvider().from(read))
                .get("output"));
    run(reading);

    assertThat(bad.values()).hasSize(1);
    assertThat(ids(rows.values())).isEqualTo(range(4, 8));
    assertThat(
            server.queryLong("SELECT count() FROM table_columns('" + table + "') WHERE upsertKey"))
        .isEqualTo(2);
  }

  @Test
  void optionsAreTakenAsTheyAreTyped() {
    Map<String, String> typed =
        Map.of(
            "url", " WS::addr=127.0.0.1:1 ",
            "table", " `my table` ",
            "start_time", "2027-01-02",
            "end_time", " 2027-01-02 10:00:00 +02:00",
            "primary_key", "\"id\"; ts,",
            "partition_by", " Hour ",
            "at_least_once", " TRUE");

    assertThat(DisplayData.from(Options.READ.configure(typed)).items())
        .map(DisplayData.Item::getValue)
        .contains(
            "ws::addr=127.0.0.1:1;", "my table", "2027-01-02T00:00:00Z", "2027-01-02T08:00:00Z");
    assertThat(DisplayData.from(Options.WRITE.configure(typed)).items())
        .map(DisplayData.Item::getValue)
        .contains("id, ts", "HOUR", "at-least-once");
    for (String url : List.of("http::addr=127.0.0.1:1;", "jdbc:postgresql://127.0.0.1:1/qdb")) {
      assertThatThrownBy(() -> Options.WRITE.configure(Map.of("url", url)))
          .hasMessageContainingAll("Option 'url'", "ws::addr=");
    }
  }

  @Test
  void aTextThatPythonHasCutIntoCharactersIsPutTogetherAgain() {
    Schema schema = Schema.builder().addArrayField("names", FieldType.STRING).build();
    Function<List<String>, String> read =
        items -> Options.texts(row(schema, items), List.of("a", "b")::contains).get("names");

    assertThat(read.apply(List.of("s", "y", "m"))).isEqualTo("sym");
    assertThat(read.apply(List.of("a", ",", "b"))).isEqualTo("a,b");
    assertThat(read.apply(List.of("a", "b"))).isEqualTo("a,b");
    assertThat(read.apply(List.of("sym", "b"))).isEqualTo("sym,b");
  }

  @Test
  void aBadOptionIsNamed() {
    assertThatThrownBy(() -> Options.READ.configure(Map.of("start_time", "05/01/2026")))
        .hasMessageContaining("Option 'start_time'")
        .hasMessageContaining("2024-01-31 09:30:00");
    assertThatThrownBy(() -> Options.READ.configure(Map.of("continuous", "yes")))
        .hasMessageContaining("true or false");
    assertThatThrownBy(() -> Options.WRITE.configure(Map.of("username", "ann")))
        .hasMessageContaining("'password'");
  }

  private static Row errorsTo(String output) {
    return row(Schema.builder().addStringField("output").build(), output);
  }

  private static Row configure(String identifier, Map<String, Object> values) {
    ExpansionApi.DiscoverSchemaTransformResponse found =
        call(
            reply ->
                SERVICE.discoverSchemaTransform(
                    ExpansionApi.DiscoverSchemaTransformRequest.getDefaultInstance(), reply));
    Schema schema =
        SchemaTranslation.schemaFromProto(
            found.getSchemaTransformConfigsOrThrow(identifier).getConfigSchema());
    return Row.withSchema(schema).withFieldValues(values).build();
  }

  private static ExpansionApi.ExpansionResponse expand(
      String identifier,
      Row configuration,
      RunnerApi.Components components,
      Map<String, String> inputs)
      throws IOException {
    ExternalTransforms.SchemaTransformPayload payload =
        ExternalTransforms.SchemaTransformPayload.newBuilder()
            .setIdentifier(identifier)
            .setConfigurationSchema(
                SchemaTranslation.schemaToProto(configuration.getSchema(), true))
            .setConfigurationRow(
                ByteString.copyFrom(
                    CoderUtils.encodeToByteArray(
                        RowCoder.of(configuration.getSchema()), configuration)))
            .build();
    RunnerApi.FunctionSpec.Builder spec =
        RunnerApi.FunctionSpec.newBuilder()
            .setUrn(BeamUrns.getUrn(ExternalTransforms.ExpansionMethods.Enum.SCHEMA_TRANSFORM))
            .setPayload(payload.toByteString());
    ExpansionApi.ExpansionRequest request =
        ExpansionApi.ExpansionRequest.newBuilder()
            .setComponents(components)
            .setNamespace("test")
            .setTransform(
                RunnerApi.PTransform.newBuilder()
                    .setUniqueName("qwp")
                    .setSpec(spec)
                    .putAllInputs(inputs))
            .build();
    ExpansionApi.ExpansionResponse response = call(reply -> SERVICE.expand(request, reply));
    assertThat(response.getError()).isEmpty();
    return response;
  }

  /** Also shows that the output has the row coder that every SDK knows. */
  private static Schema outputSchema(ExpansionApi.ExpansionResponse response, String name)
      throws IOException {
    RunnerApi.Components components = response.getComponents();
    RunnerApi.FunctionSpec coder =
        components
            .getCodersOrThrow(
                components
                    .getPcollectionsOrThrow(response.getTransform().getOutputsOrThrow(name))
                    .getCoderId())
            .getSpec();
    assertThat(coder.getUrn()).isEqualTo("beam:coder:row:v1");
    return SchemaTranslation.schemaFromProto(
        org.apache.beam.model.pipeline.v1.SchemaApi.Schema.parseFrom(coder.getPayload()));
  }

  private static <T> T call(Consumer<StreamObserver<T>> method) {
    CompletableFuture<T> reply = new CompletableFuture<>();
    method.accept(
        new StreamObserver<>() {
          @Override
          public void onNext(T value) {
            reply.complete(value);
          }

          @Override
          public void onError(Throwable failure) {
            reply.completeExceptionally(failure);
          }

          @Override
          public void onCompleted() {}
        });
    return reply.join();
  }
}
