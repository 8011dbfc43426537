package io.qwp.suites.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TallyITCase {
  private final QwpServer server = QwpServer.shared();
  private final List<String> examples = new ArrayList<>();

  @Test
  void countsLostRepeatedChangedAndInventedRows() {
    server.execute("DROP TABLE IF EXISTS appended");
    server.execute(
        """
        CREATE TABLE appended (id LONG, sym SYMBOL, price DOUBLE, note VARCHAR, ts TIMESTAMP)
        TIMESTAMP(ts) PARTITION BY DAY WAL""");
    server.execute("INSERT INTO appended VALUES (0, 's0', 0, NULL, 0), (1, 's1', 0.25, 'n1', 0)");
    assertThat(Tally.of(Pipeline.APPEND, 2, server, examples::add).isExact()).isTrue();

    server.execute(
        """
        INSERT INTO appended VALUES (1, 's1', 0.25, 'n1', 0), (2, 's2', 0.5, NULL, 0),
          (9, 's9', 2.25, 'n9', 0), (NULL, 's0', 0, NULL, 0)""");

    assertThat(Tally.of(Pipeline.APPEND, 5, server, examples::add))
        .isEqualTo(new Tally(5, 2, 1, 3));
    assertThat(examples)
        .contains("appended has id 1 more than once", "appended lacks 2 ids from 3 on");
  }
}
