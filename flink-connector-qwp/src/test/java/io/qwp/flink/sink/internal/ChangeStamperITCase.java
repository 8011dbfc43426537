package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

/** A key's changes stay in order on machines whose clocks disagree. */
class ChangeStamperITCase {
  public record Change(int key) {}

  private static final int KEY_GROUPS = 8;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("stamps");

  private OneInputStreamOperatorTestHarness<Change, Change> subtask(
      int index, int parallelism, long clockMillis, OperatorSubtaskState state) throws Exception {
    WriteSpec<Change> spec =
        WriteSpec.builder(QwpConfig.parse(server.url()), ObjectSerializers.ofClass(Change.class))
            .table(table)
            .historyKey(List.of("key"))
            .build();
    var harness =
        new OneInputStreamOperatorTestHarness<Change, Change>(
            new ChangeStamper<>(spec), KEY_GROUPS, parallelism, index);
    harness.setup(Types.POJO(Change.class).createSerializer(new SerializerConfigImpl()));
    harness.setProcessingTime(clockMillis);
    harness.initializeState(state);
    harness.open();
    return harness;
  }

  private static long stamp(OneInputStreamOperatorTestHarness<Change, Change> subtask, int key)
      throws Exception {
    subtask.processElement(new Change(key), 0);
    var output = subtask.extractOutputStreamRecords();
    return output.get(output.size() - 1).getTimestamp();
  }

  @Test
  void onlyChangesToOneKeyRunAheadOfTheClock() throws Exception {
    try (var subtask = subtask(0, 1, 5, null)) {
      assertThat(List.of(stamp(subtask, 1), stamp(subtask, 1), stamp(subtask, 2)))
          .containsExactly(5000L, 5001L, 5000L);
    }
  }

  @Test
  void everySubtaskResumesAfterTheFastestClock() throws Exception {
    OperatorSubtaskState checkpoint;
    try (var slow = subtask(0, 2, 1, null);
        var fast = subtask(1, 2, 9, null)) {
      stamp(slow, 1);
      stamp(fast, 2);
      checkpoint =
          AbstractStreamOperatorTestHarness.repackageState(
              slow.snapshot(1, 0), fast.snapshot(1, 0));
    }

    for (int index = 0; index < 3; index++) {
      OperatorSubtaskState share =
          AbstractStreamOperatorTestHarness.repartitionOperatorState(
              checkpoint, KEY_GROUPS, 2, 3, index);
      try (var resumed = subtask(index, 3, 2, share)) {
        assertThat(stamp(resumed, 2)).isEqualTo(9001);
      }
    }
  }

  @Test
  void aJobWithoutStateResumesAfterTheTable() throws Exception {
    server.execute("CREATE TABLE " + table + " (t TIMESTAMP) TIMESTAMP(t) PARTITION BY DAY WAL");
    server.execute("INSERT INTO " + table + " VALUES (7000), (3000)");

    try (var subtask = subtask(0, 1, 2, null)) {
      assertThat(stamp(subtask, 1)).isEqualTo(7001);
    }
  }
}
