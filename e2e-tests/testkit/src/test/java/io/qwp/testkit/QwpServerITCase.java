package io.qwp.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.server.settings.Profile;
import java.io.IOException;
import java.net.ConnectException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class QwpServerITCase {
  private final String table = QwpServer.uniqueTable("fixture");

  @Test
  void witnessGivesTypedValuesAndTheServersErrors() {
    QwpServer server = QwpServer.shared();
    assertThat(server.query("SELECT 1, 2.5, 'é', true, null::long"))
        .containsExactly(Arrays.asList(1L, 2.5, "é", true, null));
    assertThat(server.count(table)).isZero();
    assertThatThrownBy(() -> server.execute(table)).hasMessageContaining("does not exist");
    assertThatThrownBy(server::stop).hasMessageContaining("other tests use this server");
  }

  @Test
  void restartKeepsCommittedRowsAndTakesNewSettings() throws IOException {
    try (QwpServer server =
            QwpServer.start(s -> s.engineProperty("cairo.wal.apply.enabled", "false"));
        Client client = new Client(server.port())) {
      client.sendRow(table, Client.COMMITTING);
      client.readOk();
      client.sendRow(table, Client.DEFERRED);
      await().until(() -> server.stats().uncommittedRows(table) == 1);

      server.stop();
      assertThatThrownBy(() -> new Client(server.port())).isInstanceOf(ConnectException.class);
      server.restart(
          s -> s.profile(Profile.ADAPTIVE).engineProperty("cairo.wal.apply.enabled", "true"));

      assertThat(server.count(table)).isEqualTo(1);
      assertThat(server.has(Profile.ADAPTIVE)).isTrue();
    }
  }

  @Test
  void outsideServerIsAskedWhatItCanDo() {
    QwpServer outside = QwpServer.outside(QwpServer.shared().address());
    assertThat(outside.queryLong("SELECT 7")).isEqualTo(7);
    assertThat(Profile.values()).filteredOn(outside::has).containsExactly(Profile.RELEASED);
    assertThatThrownBy(outside::stats).isInstanceOf(TestAbortedException.class);
    assertThatThrownBy(() -> QwpServer.outside("localhost")).hasMessageContaining("HOST:PORT");
  }

  @Test
  void killedProcessKeepsOnlyCommittedRows() throws IOException {
    try (ServerProcess server = ServerProcess.start("--max-uncommitted-rows", "10");
        Client client = new Client(server.port())) {
      client.sendRow(table, Client.COMMITTING);
      client.sendRow(table, Client.DEFERRED);
      client.readOk();
      long pid = server.pid();

      server.restart();

      assertThat(server.pid()).isNotEqualTo(pid);
      assertThat(server.sql().count(table)).isEqualTo(1);
      server.stop();
      assertThat(ProcessHandle.of(server.pid())).isEmpty();
    }
  }
}
