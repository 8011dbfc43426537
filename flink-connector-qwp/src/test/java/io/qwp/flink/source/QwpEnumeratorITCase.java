package io.qwp.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.source.split.HistoryRead;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.testkit.QwpServer;
import java.util.List;
import org.apache.flink.connector.testutils.source.reader.TestingSplitEnumeratorContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QwpEnumeratorITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("enumerator");
  private final TestingSplitEnumeratorContext<QwpSplit> context =
      new TestingSplitEnumeratorContext<>(2);

  @BeforeEach
  void createTableAndReaders() {
    server.execute(
        "CREATE TABLE "
            + table
            + " AS (SELECT cast(x AS TIMESTAMP) ts FROM long_sequence(30)) TIMESTAMP(ts) PARTITION BY DAY WAL");
    context.registerReader(0, "localhost");
    context.registerReader(1, "localhost");
  }

  @Test
  void handsOutASplitThatCameBackBeforeAnyLaterOne() throws Exception {
    var source =
        QwpSource.builder().setUrl(server.url()).setTable(table).setSplits(3).buildRowData();

    try (var enumerator = source.createEnumerator(context)) {
      enumerator.start();
      enumerator.handleSplitRequest(0, null);
      context.triggerAllActions();
      enumerator.addSplitsBack(
          List.copyOf(context.getSplitAssignments().get(0).getAssignedSplits()), 0);
      for (int request = 0; request < 4; request++) {
        enumerator.handleSplitRequest(1, null);
      }
    }

    var second = context.getSplitAssignments().get(1);
    assertThat(second.getAssignedSplits())
        .map(split -> split.position().time())
        .containsExactly(1L, 11L, 21L);
    assertThat(second.hasReceivedNoMoreSplitsSignal()).isTrue();
  }

  @Test
  void assignsTheTailAfterItsHistoryAndRestartsAllIfAnAdoptedRangeIsReadAgain() throws Exception {
    var source =
        QwpSource.builder()
            .setUrl(server.url())
            .setTable(table)
            .setSplits(1)
            .setContinuous(true)
            .setParallelHistory(true)
            .setRecentRows(5)
            .buildRowData();

    try (var enumerator = source.createEnumerator(context)) {
      enumerator.start();
      enumerator.handleSplitRequest(0, null);
      enumerator.handleSplitRequest(1, null);
      context.triggerAllActions();
      List<QwpSplit> assigned = context.getSplitAssignments().get(0).getAssignedSplits();
      assertThat(context.getSplitAssignments().get(1).getAssignedSplits()).isEmpty();
      assertThat(enumerator.snapshotState(1).awaited()).containsExactly(assigned.get(0).splitId());

      enumerator.handleSourceEvent(0, new HistoryRead(assigned.get(0)));
      enumerator.handleSplitRequest(0, null);
      assertThat(context.getSplitAssignments().get(0).getAssignedSplits())
          .map(QwpSplit::isTail)
          .containsExactly(false, true);

      enumerator.notifyCheckpointComplete(1);
      assertThatThrownBy(() -> enumerator.addSplitsBack(List.of(), 0))
          .hasMessageContaining("the whole job restarts");
      assertThat(enumerator.snapshotState(2).awaited()).isEmpty();
      enumerator.notifyCheckpointComplete(2);
      assertThatCode(() -> enumerator.addSplitsBack(List.of(), 0)).doesNotThrowAnyException();
    }
  }
}
