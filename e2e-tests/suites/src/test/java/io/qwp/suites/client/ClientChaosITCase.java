package io.qwp.suites.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientChaosITCase {
  @Test
  void aCallThatReturnedHasItsRowsStoredOrSetAsideAndReported(@TempDir Path directory)
      throws Exception {
    List<Report> reports = ClientChaos.run(QwpServer.shared(), directory, 1, 6);

    assertThat(reports).flatMap(Report::faults).isEmpty();
    assertThat(reports).allMatch(report -> report.acceptedRows() > 0);
    assertThat(reports).filteredOn(report -> report.rowsSetAside() > 0).hasSizeGreaterThan(3);
  }
}
