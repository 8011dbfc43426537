package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.ConnectFailedException;
import io.qwp.server.settings.Role;
import io.qwp.testkit.QwpServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Both sides of the pooled client against a database, over each way of connecting. */
class QwpClientITCase {
  @Test
  void manyThreadsShareFewConnectionsAndEveryRowArrivesOnce() {
    QwpServer server = QwpServer.shared();
    String table = QwpServer.uniqueTable("pooled");
    String small =
        "sender_pool_max=2;query_pool_max=2;acquire_timeout_ms=60000;ack_timeout_ms=60000";

    try (QwpClient client = QwpClient.fromConfig(server.url() + small)) {
      write(client, table, 0);
      List<CompletableFuture<Void>> workers =
          IntStream.range(0, 6)
              .mapToObj(
                  worker ->
                      CompletableFuture.runAsync(
                          () -> {
                            for (int id = 1 + 10 * worker; id <= 10 + 10 * worker; id++) {
                              write(client, table, id);
                              assertThat(queryLong(client, "select " + id + "L")).isEqualTo(id);
                            }
                          },
                          task -> new Thread(task).start()))
              .toList();
      workers.forEach(CompletableFuture::join);
    }

    assertThat(
            server.rows(
                table, "select count(), count_distinct(id), count_distinct(name) from " + table))
        .containsExactly(List.of(61L, 61L, 61L));
  }

  @Test
  void credentialsCookiesAndTheHeaderFreeHandshakeWorkOverTls() {
    try (QwpServer server =
        QwpServer.start(s -> s.tls(true).basicAuth("admin", "qu;est").durableAcks(true))) {
      String anonymous =
          "wss::addr=" + server.address() + ";tls_roots=" + server.certificate() + ";";
      String admin = anonymous + "user=admin;pass=qu;;est;ack_timeout_ms=60000;";
      List<String> ways =
          List.of(
              "",
              "session_login=on",
              "header_free_handshake=on;header_free_wait_ms=60000;flush_wait=durable;compression=zstd");

      for (String way : ways) {
        try (QwpClient client = QwpClient.fromConfig(admin + way);
            QwpQueryClient queries = client.borrowQuery()) {
          write(client, "secured", 1);
          assertThat(queryLong(client, "select 7L")).isEqualTo(7);
          assertThat(queries.serverInfo().zstdLevel()).isEqualTo(way.contains("zstd") ? 1 : 0);
        }
      }

      assertThat(server.count("secured")).isEqualTo(ways.size());
      assertThatThrownBy(() -> QwpClient.fromConfig(anonymous + "user=admin;pass=wrong"))
          .isInstanceOfSatisfying(
              ConnectFailedException.class,
              e -> assertThat(e.reason()).isEqualTo(ConnectFailedException.Reason.AUTHENTICATION));
    }
  }

  @Test
  void oneStringWritesToThePrimaryAndReadsFromAReplica() {
    try (QwpServer replica = QwpServer.start(s -> s.role(Role.REPLICA))) {
      QwpServer primary = QwpServer.shared();
      String table = QwpServer.uniqueTable("routed");
      String url = replica.url() + "addr=" + primary.address() + ";ack_timeout_ms=60000;target=";

      try (QwpClient client = QwpClient.fromConfig(url + "replica")) {
        write(client, table, 1);
        assertThat(primary.count(table)).isOne();
        assertThat(
                queryLong(
                    client, "select count() from tables() where table_name = '" + table + "'"))
            .isZero();
      }
      try (QwpClient client = QwpClient.fromConfig(url + "primary")) {
        assertThat(queryLong(client, "select count() from " + table)).isOne();
      }
    }
  }

  private static void write(QwpClient client, String table, long id) {
    try (QwpSender sender = client.borrowSender()) {
      sender.table(table).symbol("name", "n" + id).longColumn("id", id).atNow();
    }
  }

  private static long queryLong(QwpClient client, String sql) {
    try (QwpQueryClient queries = client.borrowQuery()) {
      return queries.query(sql).toList().get(0).getLong(0);
    }
  }
}
