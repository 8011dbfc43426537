package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.PATIENCE_MILLIS;
import static io.qwp.client.transport.Connectors.egress;
import static io.qwp.client.transport.Connectors.payload;
import static io.qwp.client.transport.Connectors.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.ConnectionClosedException.Reason;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What happens to a connection while a receiver waits on the socket. */
class BlockedReceiverTest {
  private final ScriptedServer server = ScriptedServer.start();
  private final WebSocket socket =
      egress(server.url() + "close_handshake_timeout_ms=60000").connect();
  private final Peer peer = server.accept();
  private final CompletableFuture<Throwable> outcome = new CompletableFuture<>();

  @AfterEach
  void stop() {
    socket.abort();
    server.close();
  }

  @Test
  void messagesOfMixedSizesKeepTheirOrder() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      int[] sizes = random.ints(1 + random.nextInt(3), 0, round % 5 == 0 ? 20_000 : 200).toArray();
      for (int size : sizes) {
        peer.send(randomBytes(size));
      }
      for (int size : sizes) {
        assertThat(payload(socket.receive(PATIENCE_MILLIS))).isEqualTo(randomBytes(size));
      }
    }
  }

  @Test
  void theWatcherTakesOverFromAReceiverThatStaysAway() throws InterruptedException {
    Thread receiver = startReceiver();
    receiver.interrupt();
    receiver.join();
    assertThat(outcome.join()).isInstanceOf(QwpInterruptedException.class);

    peer.sendRaw(Peer.frame(Peer.PING, true, new byte[] {7}));
    assertThat(peer.receiveFrame().payload()).containsExactly(7);
    peer.cut();
    await().until(() -> !socket.isOpen());
  }

  @Test
  void abortWakesTheReceiverAndResetsTheSocket() {
    startReceiver();

    socket.abort();

    assertThat(outcome.join()).hasMessageContaining("aborted by this client");
    assertThatThrownBy(peer::receiveFrame).hasMessageContaining("reset");
  }

  @Test
  void closeWakesTheReceiverBeforeTheServerAnswers() {
    startReceiver();

    CompletableFuture<Void> closed = CompletableFuture.runAsync(socket::close);

    assertThat(outcome).succeedsWithin(Duration.ofSeconds(20));
    assertThat(end().reason()).isEqualTo(Reason.CLOSED_LOCALLY);
    assertThat(peer.awaitClosed()).isEqualTo(1000);
    closed.join();
  }

  @Test
  void theServersCloseIsAnswered() {
    startReceiver();

    peer.close(1012);

    assertThat(end().closeCode()).isEqualTo(1012);
    assertThat(peer.receiveFrame().opcode()).isEqualTo(Peer.CLOSE);
  }

  @Test
  void aResetIsALostConnection() {
    startReceiver();

    peer.reset();

    assertThat(end().reason()).isEqualTo(Reason.LOST);
    assertThat(end()).hasMessageContaining("reset");
  }

  @Test
  void aTextFrameBreaksTheProtocol() {
    startReceiver();

    peer.sendRaw(Peer.frame(0x1, true, new byte[1]));

    assertThat(end().reason()).isEqualTo(Reason.PROTOCOL);
  }

  @Test
  void aSecondWaiterLearnsOfWhatTheReceiverReads() {
    startReceiver();
    CompletableFuture<Throwable> second = new CompletableFuture<>();
    WebSocketTest.startBlocked(() -> socket.receive(PATIENCE_MILLIS), second);

    peer.sendRaw(Peer.frame(Peer.BINARY, true, new byte[1]));
    peer.sendRaw(Peer.frame(Peer.BINARY, true, new byte[1]));

    assertThat(outcome.join()).isNull();
    assertThat(second.join()).isNull();
  }

  private ConnectionClosedException end() {
    return (ConnectionClosedException) outcome.join();
  }

  private Thread startReceiver() {
    return WebSocketTest.startBlocked(() -> socket.receive(PATIENCE_MILLIS), outcome);
  }
}
