package io.qwp.suites.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.server.settings.Profile;
import io.qwp.testkit.QwpServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientChaosITCase {
  @Test
  void killedProducersLoseNoAcceptedRowAndCommitNothingElse(@TempDir Path directory)
      throws Exception {
    QwpServer server = QwpServer.shared(Profile.ROLLBACK);

    ChaosRun.Report report = new ChaosRun(server, directory, 1).run(6);

    assertThat(report.faults()).isEmpty();
    assertThat(report.acceptedRows()).isPositive();
  }
}
