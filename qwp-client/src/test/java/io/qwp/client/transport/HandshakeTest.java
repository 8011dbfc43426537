package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.PATIENCE_MILLIS;
import static io.qwp.client.transport.Connectors.egress;
import static io.qwp.client.transport.Connectors.failureOf;
import static io.qwp.client.transport.Connectors.ingress;
import static io.qwp.client.transport.Connectors.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedRequest;
import io.qwp.testkit.ScriptedServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakeTest {
  private static final String SUBPROTOCOL = "questdb.qwp.durable-ack.v1";
  private static final String HEADER_FREE = "header_free_handshake=on;header_free_wait_ms=60000;";

  private final ScriptedServer server = ScriptedServer.start().onConnect(Peer::awaitClosed);

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void eachSideUsesItsOwnRouteAndRequests() {
    String url = server.url() + "client_id=app/1;sender_id=slot7;compression=zstd;max_batch_rows=9";

    ingress(url).connect().close();
    egress(url).connect().close();

    ScriptedRequest write = server.requests().get(0);
    ScriptedRequest read = server.requests().get(1);
    assertThat(write.target()).isEqualTo("/write/v4");
    assertThat(write.headers())
        .containsEntry("X-QWP-Request-Rollback", "true")
        .doesNotContainKeys("X-QWP-Request-Durable-Ack", "X-QWP-Accept-Encoding");
    assertThat(read.target()).isEqualTo("/read/v1");
    assertThat(read.headers())
        .containsEntry("X-QWP-Accept-Encoding", "zstd;level=1,raw")
        .containsEntry("X-QWP-Max-Batch-Rows", "9");
    assertThat(server.requests())
        .allSatisfy(
            request -> {
              assertThat(request.headers())
                  .containsEntry("Host", server.address())
                  .containsEntry("X-QWP-Client-Id", "app/1")
                  .containsEntry("X-QWP-Max-Version", "1")
                  .doesNotContainKeys("Origin", "Authorization");
              assertThat(request.toString()).doesNotContain("slot7");
            });
  }

  @Test
  void termsAreThoseOfEachConnection() {
    Connector connector = ingress(server.url());
    assertThat(termsOf(connector)).isEqualTo(Negotiated.NOTHING);

    server.header("x-qwp-max-batch-size", "4096").header("X-QWP-Rollback", "Enabled");
    server
        .header("X-QWP-Max-Uncommitted-Rows", "5000000000")
        .header("X-QWP-Durable-Ack", "enabled");
    Negotiated terms = termsOf(connector);

    assertThat(terms.maxBatchBytes()).hasValue(4096);
    assertThat(terms.maxUncommittedRows()).hasValue(5_000_000_000L);
    assertThat(terms.rollback()).isTrue();
    assertThat(terms.durableAck()).as("offered, but not requested").isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "-1", "many", "99999999999999999999"})
  void aMalformedLimitCountsAsMissing(String value) {
    server.header("X-QWP-Max-Batch-Size", value).header("X-QWP-Max-Uncommitted-Rows", value);

    assertThat(termsOf(ingress(server.url()))).isEqualTo(Negotiated.NOTHING);
  }

  @Test
  void durableAcksMustBeConfirmed() {
    Connector connector = ingress(server.url() + "request_durable_ack=on");

    ConnectFailedException failure = failureOf(connector);
    server.header("X-QWP-Durable-Ack", "enabled");

    assertThat(failure.reason()).isEqualTo(Reason.DURABLE_ACK_UNAVAILABLE);
    assertThat(failure.isRetryable()).isFalse();
    assertThat(termsOf(connector).durableAck()).isTrue();
    assertThat(server.requests().get(0).header("X-QWP-Request-Durable-Ack")).isEqualTo("true");
  }

  @Test
  void anotherQwpVersionHasItsOwnError() {
    server.header("X-QWP-Version", "2");

    assertThat(failureOf(egress(server.url())).reason()).isEqualTo(Reason.VERSION_MISMATCH);
  }

  @ParameterizedTest
  @CsvSource({"/qdb", "/qdb/", "/qdb/write/v4", "/qdb/read/v1"})
  void bothRoutesAreDerivedFromAUrl(String path) {
    String url = "ws://" + server.address() + path + "?tenant=a%20b";

    ingress(url).connect().close();
    egress(url).connect().close();

    assertThat(server.requests())
        .extracting(ScriptedRequest::target)
        .containsExactly("/qdb/write/v4?tenant=a%20b", "/qdb/read/v1?tenant=a%20b");
  }

  @Test
  void aRefusedConnectionSaysWhatToCheck() throws Exception {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

      ConnectFailedException failure =
          failureOf(ingress("ws://127.0.0.1:" + notListening.getLocalPort()));

      assertThat(failure.reason()).isEqualTo(Reason.UNREACHABLE);
      assertThat(failure.isRetryable()).isTrue();
      assertThat(failure).hasMessageContaining("Check that QuestDB is running");
    }
  }

  @Test
  void aServerWithoutQwpIsToldApart() {
    ConnectFailedException failure = failureOf(ingress(server.refuseWith(404).url()));

    assertThat(failure.httpStatus()).isEqualTo(404);
    assertThat(failure.isRetryable()).isTrue();
    assertThat(failure).hasMessageContaining("QuestDB 10 or later");
  }

  @ParameterizedTest
  @CsvSource({
    "'SSH-2.0 hello there\r\n\r\n',                                              PROTOCOL",
    "'HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: x\r\n\r\n', PROTOCOL",
    "'HTTP/1.1 101 OK\r\nUpgrade: websocket\r\n\r\n',                            PROTOCOL",
    "'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi',                           UPGRADE_REFUSED",
    "'HTTP/1.1 401 No\r\n\r\nwith no length',                                    AUTHENTICATION"
  })
  void anAnswerThatIsNoUpgradeFailsAtOnce(String answer, Reason reason) {
    server.respondWith(request -> answer);

    assertThat(failureOf(ingress(server.url())).reason()).isEqualTo(reason);
  }

  @Test
  void aChunkedRefusalIsQuoted() {
    server.respondWith(
        request ->
            "HTTP/1.1 503 Busy\r\ntransfer-encoding: chunked\r\n\r\n"
                + "4;x=y\r\ntry \r\nb\r\nagain later\r\n0\r\n\r\n");

    assertThat(failureOf(ingress(server.url()))).hasMessageContaining("503: try again later)");
  }

  @Test
  void aSilentServerTimesOutInTheUpgrade() {
    server.respondWith(request -> "");

    ConnectFailedException failure = failureOf(ingress(server.url() + "auth_timeout_ms=30"));

    assertThat(failure.reason()).isEqualTo(Reason.TIMEOUT);
    assertThat(failure)
        .hasMessageContaining("WebSocket upgrade did not finish within auth_timeout_ms");
  }

  @Test
  void anInterruptCancelsAConnect() throws Exception {
    Connector connector =
        ingress(server.respondWith(request -> "").url() + "connect_timeout=600000");
    CompletableFuture<Throwable> outcome = new CompletableFuture<>();

    WebSocketTest.startBlocked(connector::connect, outcome).interrupt();

    assertThat(outcome.get()).isInstanceOf(QwpInterruptedException.class);
  }

  @Test
  void udpCannotBeConnected() {
    assertThatThrownBy(() -> egress("udp::addr=" + server.address()))
        .isInstanceOf(QwpConfigException.class);
  }

  @Test
  void aHeaderFreeSenderReadsItsCapFromTheGreetingAndNeverTrustsRollback() {
    server.greeting(HexFormat.of().parseHex("010010000000")).header("X-QWP-Rollback", "enabled");

    Negotiated terms = termsOf(ingress(server.url() + HEADER_FREE));

    assertThat(terms.maxBatchBytes()).hasValue(4096);
    assertThat(terms.rollback()).isFalse();
    assertThat(server.requests().get(0).target()).isEqualTo("/write/v4?qwp_browser_handshake=v1");
    assertThat(server.requests().get(0).headers().keySet())
        .noneMatch(name -> name.startsWith("X-"));
  }

  @Test
  void aHeaderFreeSenderGoesOnWithoutAGreetingAndHidesALateOne() {
    server.onConnect(
        peer -> {
          peer.receive();
          peer.send(HexFormat.of().parseHex("010010000000"));
          peer.send(new byte[] {0});
          peer.awaitClosed();
        });

    try (WebSocket socket =
        ingress(server.url() + "header_free_handshake=on;header_free_wait_ms=1").connect()) {
      socket.send(new byte[1], 0, 1);

      assertThat(socket.negotiated().maxBatchBytes()).isEmpty();
      assertThat(payload(socket.receive(PATIENCE_MILLIS))).containsExactly(0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "true,010010000001,true",
    "true,0100100000,true",
    "true,010010000000,false",
    "false,010010000001,false"
  })
  void headerFreeDurableAcksNeedTheSubprotocolAndTheGreeting(
      boolean echo, String greeting, boolean granted) {
    server.header("Sec-WebSocket-Protocol", echo ? SUBPROTOCOL : null);
    server.greeting(HexFormat.of().parseHex(greeting));
    Connector connector = ingress(server.url() + HEADER_FREE + "request_durable_ack=on");

    if (granted) {
      assertThat(termsOf(connector).durableAck()).isTrue();
    } else {
      assertThat(failureOf(connector).reason()).isEqualTo(Reason.DURABLE_ACK_UNAVAILABLE);
    }
    assertThat(server.requests().get(0).header("Sec-WebSocket-Protocol")).isEqualTo(SUBPROTOCOL);
  }

  @Test
  void aHeaderFreeQueryClientAsksInTheUrl() {
    egress(server.url() + HEADER_FREE + "compression=auto;compression_level=3;max_batch_rows=9")
        .connect()
        .close();

    assertThat(server.requests().get(0).target())
        .isEqualTo("/read/v1?qwp_accept_encoding=zstd%3Blevel%3D3%2Craw&qwp_max_batch_rows=9");
  }

  private static Negotiated termsOf(Connector connector) {
    try (WebSocket socket = connector.connect()) {
      return socket.negotiated();
    }
  }
}
