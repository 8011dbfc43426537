package io.qwp.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.flink.source.split.QwpSplit;
import io.qwp.testkit.QwpServer;
import java.util.List;
import org.apache.flink.connector.testutils.source.reader.TestingSplitEnumeratorContext;
import org.junit.jupiter.api.Test;

class QwpEnumeratorITCase {

  @Test
  void handsOutASplitThatCameBackBeforeAnyLaterOne() throws Exception {
    QwpServer server = QwpServer.shared();
    String table = QwpServer.uniqueTable("enumerator");
    server.execute(
        "CREATE TABLE "
            + table
            + " AS (SELECT cast(x AS TIMESTAMP) ts FROM long_sequence(30)) TIMESTAMP(ts) PARTITION BY DAY WAL");
    var context = new TestingSplitEnumeratorContext<QwpSplit>(2);
    context.registerReader(0, "localhost");
    context.registerReader(1, "localhost");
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
}
