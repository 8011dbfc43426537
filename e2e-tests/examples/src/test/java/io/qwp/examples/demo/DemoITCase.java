package io.qwp.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import org.junit.jupiter.api.Test;

class DemoITCase {
  @Test
  void everyTradeComesBackOnceThroughTheFailure() throws Exception {
    QwpServer server = QwpServer.shared();
    String table = QwpServer.uniqueTable("demo");

    Comparison result =
        new Demo(server, new FlinkPipeline(), table).run(new GeneratedTrades(300_000));

    assertThat(result).isEqualTo(new Comparison(0, 0, 0));
    assertThat(server.count(table)).isEqualTo(300_000);
  }

  @Test
  void beamStoresEveryTradeOnceThoughItRunsThePipelineAgain() throws Exception {
    Demo demo = new Demo(QwpServer.shared(), new BeamPipeline(), QwpServer.uniqueTable("demo"));

    assertThat(demo.run(new GeneratedTrades(10_000))).isEqualTo(new Comparison(0, 0, 0));
  }

  @Test
  void theComparisonTellsLossesRepeatsAndChangesApart() {
    long[] written = {5, 1, 1, 3, 9};
    long[] read = {1, 5, 5, 1, 1, 4, 5};

    assertThat(Comparison.of(written, read)).isEqualTo(new Comparison(2, 3, 1));
  }
}
