package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableDefinition;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QwpSinkBuilderTest {
  private static final String URL = "ws::addr=127.0.0.1:1;";

  private record Tagged(Optional<String> tags) {}

  private static QwpSinkBuilder<Trade> sink() {
    return Trade.sink(URL, "trades");
  }

  private static void assertRefused(QwpSinkBuilder<?> builder, String... words) {
    assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContainingAll(words);
  }

  private static StreamGraph graph(
      QwpSinkBuilder<Trade> sink, int parallelism, Map<String, String> config) {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(Configuration.fromMap(config));
    env.setParallelism(parallelism);
    env.enableCheckpointing(1000);
    env.fromSequence(0, 1).map(Trade::of).sinkTo(sink.build());
    return env.getStreamGraph();
  }

  @Test
  void whatIsMissingIsNamed() {
    assertRefused(QwpSink.builder().setUrl(URL).setTable("t"), "setType");
    assertRefused(QwpSink.<Trade>builder().setType(Trade.class).setTable("t"), "QDB_CLIENT_CONF");
    assertRefused(QwpSink.<Trade>builder().setType(Trade.class).setUrl(URL), "table");
  }

  @Test
  void columnsAreCheckedBeforeTheJobStarts() {
    assertRefused(sink().setSymbolColumns("sym"), "'sym'", "[id, symbol, time]");
    assertRefused(sink().setSymbolColumns("id"), "'id'", "SYMBOL", "LONG");
    assertRefused(sink().setColumnType("time", ColumnType.UUID), "'time'", "UUID");
    assertRefused(sink().setTimestampColumn("id"), "'id'", "designated timestamp");
    assertRefused(
        sink().setPrimaryKey("symbol").setTimestampColumn("time"),
        "[symbol]",
        "designated timestamp");
    assertRefused(sink().setTable("a/b"), "a/b");
    assertRefused(sink().setDeletes(Deletes.TOMBSTONE), "primary key");
    assertRefused(
        sink()
            .setUrl("udp::addr=h:1;")
            .setDeliveryGuarantee(DeliveryGuarantee.NONE)
            .setPrimaryKey("time"),
        "primary key");
    assertRefused(sink().setTtl("soon"), "'sink.ttl'", "soon");
    assertRefused(sink().setBufferFlushMaxRows(-1), "'sink.buffer-flush.max-rows'", "-1");
    assertRefused(sink().setTransactionLogOrphanAge(Duration.ofSeconds(1)), "orphan-age");
  }

  @Test
  void takesNamesAsTheyAreTyped() {
    TableDefinition table =
        sink()
            .setPrimaryKey(" ID", "`time`")
            .setSymbolColumns("\"symbol\" ")
            .setIndexedColumns(" 'Symbol'")
            .setColumnType(" id ", ColumnType.INT)
            .build()
            .settings()
            .spec()
            .newTable("t");

    assertThat(table.dedupKeys()).containsExactly("id", "time");
    assertThat(table.columns())
        .map(Object::toString)
        .containsExactly("id INT", "symbol SYMBOL", "time TIMESTAMP_NS");
  }

  @Test
  void aWrongUrlNamesTheWayOut() {
    assertRefused(sink().setUrl("http::addr=127.0.0.1:1;"), "'url'", "ws::addr=");
  }

  @Test
  void anElementThatQuestDbCannotHoldIsRefusedByField() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> QwpSink.<Tagged>builder().setType(Tagged.class))
        .withMessageContainingAll("'tags'", "java.util.Optional");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> QwpSink.<String>builder().setType(Types.STRING))
        .withMessageContaining("serializer");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> QwpSink.<Row>builder().setType(Row.class))
        .withMessageContaining("ROW_NAMED");
  }

  @ParameterizedTest
  @CsvSource({
    "ws::addr=h:1;transaction=on;, sink.delivery-guarantee",
    "ws::addr=h:1;auto_flush_rows=5;, sink.buffer-flush",
    "ws::addr=h:1;sf_dir=/data;, sink.transaction-log.dir",
    "udp::addr=h:1;, 'none'"
  })
  void aKeyThatTheGuaranteeDecidesNamesTheOptionToUse(String url, String option) {
    assertRefused(sink().setUrl(url), "'url'", option);
  }

  @ParameterizedTest
  @CsvSource({
    "execution.checkpointing.mode, AT_LEAST_ONCE",
    "execution.checkpointing.checkpoints-after-tasks-finish, false"
  })
  void jobSettingsThatBreakExactlyOnceAreRefused(String key, String value) {
    assertThatThrownBy(() -> graph(sink(), 1, Map.of(key, value)))
        .hasMessageContainingAll("exactly once", key);
    assertThat(
            graph(
                    sink().setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE),
                    1,
                    Map.of(key, value))
                .getStreamNodes())
        .isNotEmpty();
  }

  @Test
  void onlyParallelUpsertsAreShuffled() {
    assertThat(graph(sink(), 2, Map.of()).getJobGraph().getNumberOfVertices()).isEqualTo(1);
    QwpSinkBuilder<Trade> upserts = sink().setPrimaryKey("symbol", "time");
    assertThat(graph(upserts, 1, Map.of()).getJobGraph().getNumberOfVertices()).isEqualTo(1);
    assertThat(graph(upserts, 2, Map.of()).getStreamingPlanAsJSON()).contains("HASH");
  }

  @Test
  void lineageNamesTheServerAndTheTable() {
    assertThat(sink().setUsername("u").setPassword("hunter2").build().getLineageVertex().datasets())
        .singleElement()
        .satisfies(
            dataset -> {
              assertThat(dataset.namespace()).isEqualTo("questdb://127.0.0.1:1");
              assertThat(dataset.name()).isEqualTo("trades");
            });
  }
}
