package io.qwp.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.flink.source.enumerator.EnumeratorState;
import io.qwp.flink.source.enumerator.EnumeratorStateSerializer;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.QwpSplitSerializer;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StoredStateTest {
  /** Savepoints hold these bytes, so every later release must read them. */
  private static final String VERSION_1 =
      """
      01 00000001 00000002
      0000002d 0001 72 01 00
        0000000000000001 0000000000000002 0000000000000003 0000000000000004 0000000000000005
      00000055 0001 74 01 01
        0000000000000001 0000000000000002 0000000000000003 0000000000000004
        00000001 0000000000000006 00000001 0000000000000007 0000000000000008 0000000000000009
        0000000000000000
      """;

  private final EnumeratorStateSerializer serializer = new EnumeratorStateSerializer();
  private final byte[] bytes = HexFormat.of().parseHex(VERSION_1.replaceAll("\\s", ""));

  @Test
  void readsVersionOneAndStoresItsSplitsUnchanged() throws IOException {
    EnumeratorState state = serializer.deserialize(1, bytes);

    assertThat(state.planned()).isTrue();
    assertThat(state.awaited()).isEmpty();
    assertThat(state.unassigned().get(0))
        .isEqualTo(new QwpSplit("r", new RangePosition(new TimeRange(1, 2), 3, 4), 5));
    assertThat(state.unassigned().get(1).isTail()).isTrue();
    assertThat(serializer.serialize(state)).startsWith(bytes).hasSize(bytes.length + 4);
  }

  @Test
  void keepsTheHistoryThatTheTailAwaits() throws IOException {
    EnumeratorState state = new EnumeratorState(true, List.of(), Set.of("a", "b"));

    assertThat(serializer.deserialize(2, serializer.serialize(state))).isEqualTo(state);
  }

  @Test
  void namesAVersionThatItDoesNotKnow() {
    assertThatThrownBy(() -> serializer.deserialize(3, bytes))
        .hasMessageContaining("enumerator state has version 3");
    assertThatThrownBy(() -> new QwpSplitSerializer().deserialize(3, bytes))
        .hasMessageContaining("split has version 3");
    bytes[16] = 4;
    assertThatThrownBy(() -> serializer.deserialize(1, bytes))
        .hasMessageContaining("position has version 4");
  }
}
