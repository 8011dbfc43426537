package io.qwp.client.egress;

import static io.qwp.client.egress.ServerFrames.compressedBatch;
import static io.qwp.client.egress.ServerFrames.end;
import static io.qwp.client.egress.ServerFrames.longs;
import static io.qwp.client.egress.ServerFrames.longsBody;
import static io.qwp.client.egress.ServerFrames.serverInfo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.ServerInfo;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.types.ServerRole;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryNegotiationTest extends ScriptedQueries {
  @Test
  void theSnapshotOutlivesItsConnection() {
    server.greeting(
        serverInfo(
            ServerRole.REPLICA,
            0x05,
            "n",
            out -> {
              ServerFrames.writeString16(out, "eu");
              out.writeBytes(new byte[] {1, 3, 42});
            }));
    QwpQueryClient client = connect("");
    server.accept().cut();
    await().atMost(Duration.ofMinutes(1)).until(() -> !client.isConnected());

    assertThat(client.serverInfo())
        .isEqualTo(
            new ServerInfo(
                ServerRole.REPLICA, 7, 0x05, Instant.ofEpochSecond(1), "cluster", "n", "eu", 3));
    assertThat(server.connections()).isEqualTo(1);
  }

  @Test
  void passesOverANodeOfTheWrongRole() {
    ScriptedServer replica = startServer("").greeting(serverInfo(ServerRole.REPLICA, 0, "replica"));

    QwpQueryClient client = connect("addr=" + replica.address() + ";target=replica;");

    assertThat(client.serverInfo().nodeId()).isEqualTo("replica");
  }

  @Test
  void waitsForServerInfoOnlySoLong() {
    server.greeting(null);

    assertThatThrownBy(() -> connect("server_info_timeout_ms=20;"))
        .isInstanceOf(ConnectFailedException.class)
        .hasMessageContaining("no SERVER_INFO within 20 ms");
  }

  @ParameterizedTest
  @CsvSource({"0, ''", "2, 01", "8, ''", "10, 03e0d403"})
  void sendsQueryFlagsOnlyWhereTheyAreUnderstood(int capabilities, String trailer) {
    server.greeting(serverInfo(ServerRole.STANDALONE, capabilities, ""));

    connect("").query(Query.of("s").withDictionaryReset().withTimeout(Duration.ofMinutes(1)));

    assertThat(HexFormat.of().formatHex(server.accept().receive()))
        .isEqualTo("10" + "0100000000000000" + "0173" + "0000" + trailer);
  }

  @Test
  void rawAndCompressedBatchesMix() {
    server.header("X-QWP-Content-Encoding", "zstd;level=9");
    QwpQueryClient client = connect("compression=zstd;compression_level=22;");
    Peer peer = server.accept();
    QueryResult result = client.query("select");
    send(peer, compressedBatch(1, 0, longsBody(0, 1)), longs(1, 1, 2), end(1, 1, 2));

    assertThat(peer.request().header("X-QWP-Accept-Encoding")).startsWith("zstd;level=22");
    assertThat(client.serverInfo().zstdLevel()).isEqualTo(9);
    assertThat(values(result)).containsExactly(1L, 2L);
  }

  @Test
  void aServerMayIgnoreTheRequestToCompress() {
    assertThat(connect("compression=auto;").serverInfo().compresses()).isFalse();
  }

  @Test
  void aCompressionLevelNeedsCompression() {
    assertThatThrownBy(() -> connect("compression_level=3;"))
        .isInstanceOf(QwpConfigException.class);
  }

  @Test
  void maxBatchRowsIsSentAndEnforced() {
    QueryResult result = connect("max_batch_rows=2;failover=off;").query("select");
    Peer peer = server.accept();
    send(peer, longs(1, 0, 1, 2), longs(1, 1, 1, 2, 3));

    assertThat(peer.request().header("X-QWP-Max-Batch-Rows")).isEqualTo("2");
    assertThat(result.nextBatch().rowCount()).isEqualTo(2);
    assertThatThrownBy(result::nextBatch)
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining("max_batch_rows");
  }

  @Test
  void aServerMayIgnoreARowLimitThatComesInTheUrl() {
    QueryResult result =
        connect("max_batch_rows=2;header_free_handshake=on;failover=off;").query("select");
    send(server.accept(), longs(1, 0, 1, 2, 3));

    assertThat(result.nextBatch().rowCount()).isEqualTo(3);
  }
}
