package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.PATIENCE_MILLIS;
import static io.qwp.client.transport.Connectors.egress;
import static io.qwp.client.transport.Connectors.payload;
import static io.qwp.client.transport.Connectors.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.ConnectionClosedException.Reason;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What happens to a connection while its receiver, not its I/O thread, reads the socket. */
class ReadTurnTest {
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
  void messagesKeepTheirOrderAsTheTurnGoesToAndFro() {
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
  void theIoThreadTakesOverFromAReceiverThatStaysAway() throws InterruptedException {
    Thread receiver = startReceiverWithTheTurn();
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
    startReceiverWithTheTurn();

    socket.abort();

    assertThat(outcome.join()).hasMessageContaining("aborted by this client");
    assertThatThrownBy(peer::receiveFrame).hasMessageContaining("reset");
  }

  @Test
  void closeWakesTheReceiverBeforeTheServerAnswers() {
    startReceiverWithTheTurn();

    CompletableFuture<Void> closed = CompletableFuture.runAsync(socket::close);

    assertThat(outcome).succeedsWithin(Duration.ofSeconds(20));
    assertThat(end().reason()).isEqualTo(Reason.CLOSED_LOCALLY);
    assertThat(peer.awaitClosed()).isEqualTo(1000);
    closed.join();
  }

  @Test
  void theServersCloseIsAnswered() {
    startReceiverWithTheTurn();

    peer.close(1012);

    assertThat(end().closeCode()).isEqualTo(1012);
    assertThat(peer.receiveFrame().opcode()).isEqualTo(Peer.CLOSE);
  }

  @Test
  void aResetIsALostConnection() {
    startReceiverWithTheTurn();

    peer.reset();

    assertThat(end().reason()).isEqualTo(Reason.LOST);
    assertThat(end()).hasMessageContaining("reset");
  }

  @Test
  void aTextFrameBreaksTheProtocol() {
    startReceiverWithTheTurn();

    peer.sendRaw(Peer.frame(0x1, true, new byte[1]));

    assertThat(end().reason()).isEqualTo(Reason.PROTOCOL);
  }

  private ConnectionClosedException end() {
    return (ConnectionClosedException) outcome.join();
  }

  /** Sends small messages to a thread that takes them all, until it waits on the socket itself. */
  private Thread startReceiverWithTheTurn() {
    AtomicInteger received = new AtomicInteger();
    Thread receiver =
        new Thread(
            () ->
                outcome.complete(
                    catchThrowable(
                        () -> {
                          while (socket.receive(PATIENCE_MILLIS) != null) {
                            received.incrementAndGet();
                          }
                        })));
    receiver.start();
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              if (Threads.isSelecting(receiver)) {
                return true;
              }
              int before = received.get();
              peer.send(new byte[1]);
              await().pollInterval(Duration.ofMillis(1)).until(() -> received.get() > before);
              return false;
            });
    return receiver;
  }
}
