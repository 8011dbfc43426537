package io.qwp.flink.sink.internal;

import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.sink.QwpSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class ChangeFilterTest {
  private static final TypeInformation<Row> TYPE = Types.ROW_NAMED(new String[] {"k"}, Types.INT);

  private final TestProcessingTimeService timers = new TestProcessingTimeService();
  private final List<String> written = new ArrayList<>();

  /** Flink may reuse one object for every change. */
  private final Row change = new Row(1);

  private ChangeFilter<Row> filter;

  private void start(String option, String value) {
    Configuration options =
        Configuration.fromMap(Map.of("url", "ws://127.0.0.1:1", "table-name", "t", option, value));
    QwpSink<Row> sink =
        QwpSink.<Row>builder().setOptions(options).setType(TYPE).setPrimaryKey("k").build();
    filter =
        new ChangeFilter<>(
            sink.settings(),
            timers,
            () -> TYPE.createSerializer(new SerializerConfigImpl()),
            row -> written.add(row.toString()));
  }

  private void send(RowKind kind, int key) {
    change.setKind(kind);
    change.setField(0, key);
    filter.write(
        change,
        new SinkWriter.Context() {
          @Override
          public long currentWatermark() {
            return 0;
          }

          @Override
          public Long timestamp() {
            return 1L;
          }
        });
  }

  @Test
  void replacementsMayComeAfterOtherKeysChanges() {
    start("sink.deletes", "fail");
    send(UPDATE_BEFORE, 1);
    send(DELETE, 2);
    send(UPDATE_AFTER, 1);
    send(INSERT, 2);
    filter.settle();

    assertThat(written).containsExactly("+U[1]", "+I[2]");
  }

  @Test
  void aRetractionWithNoReplacementFailsTheCheckpoint() {
    start("sink.deletes", "fail");
    send(UPDATE_BEFORE, 1);
    send(UPDATE_AFTER, 2);

    assertThatThrownBy(filter::settle).hasMessageContaining("Set 'sink.deletes'");
  }

  @Test
  void withoutCheckpointsARetractionWaitsOneWholeRound() throws Exception {
    start("sink.deletes", "tombstone");
    send(UPDATE_BEFORE, 1);
    send(INSERT, 2);

    timers.advance(1000);
    send(UPDATE_BEFORE, 3);
    assertThat(written).containsExactly("+I[2]");
    timers.advance(1000);
    assertThat(written).containsExactly("+I[2]", "-U[1]");
    timers.advance(1000);
    assertThat(written).containsExactly("+I[2]", "-U[1]", "-U[3]");
  }

  @Test
  void aFloodOfDeletesIsNotHeldInMemory() {
    start("sink.deletes", "tombstone");
    for (int key = 0; key <= 10_000; key++) {
      send(DELETE, key);
    }

    assertThat(written).containsExactly("-D[0]");
  }

  @Test
  void aHistoryKeepsADeleteWhoseKeyComesBack() {
    start("sink.changelog-mode", "history");
    send(UPDATE_BEFORE, 1);
    send(UPDATE_AFTER, 1);
    send(DELETE, 1);
    send(INSERT, 1);
    filter.settle();

    assertThat(written).containsExactly("+U[1]", "-D[1]", "+I[1]");
  }
}
