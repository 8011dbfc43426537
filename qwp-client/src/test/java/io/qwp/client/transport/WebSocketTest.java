package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.PATIENCE_MILLIS;
import static io.qwp.client.transport.Connectors.egress;
import static io.qwp.client.transport.Connectors.ingress;
import static io.qwp.client.transport.Connectors.payload;
import static io.qwp.client.transport.Connectors.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.ConnectionClosedException.Reason;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSocketTest {
  /** More than the kernel buffers of both ends hold. */
  private static final int FLOOD_BYTES = 48 << 20;

  private final ScriptedServer server = ScriptedServer.start();

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void messagesOfEverySizeTravelWholeInBothDirections() {
    server.onConnect(WebSocketTest::echo);
    int chunk = Link.MAX_TRANSFER_BYTES;
    int[] sizes = {
      0, 1, 7, 8, 9, 125, 126, 65_535, 65_536, chunk - 14, chunk - 13, chunk, 5_000_003
    };
    for (Connector connector : new Connector[] {ingress(server.url()), egress(server.url())}) {
      try (WebSocket socket = connector.connect()) {
        for (int size : sizes) {
          byte[] bytes = randomBytes(size + 5);
          socket.send(bytes, 3, size);
          Message echoed = socket.receive(PATIENCE_MILLIS);

          assertThat(Arrays.mismatch(echoed.array(), 0, echoed.length(), bytes, 3, size + 3))
              .isEqualTo(-1);
          assertThat(Arrays.equals(bytes, randomBytes(size + 5))).as("left as it was").isTrue();
          assertThat(echoed.array().length - size).isGreaterThanOrEqualTo(Message.PADDING);
          echoed.recycle();
        }
      }
    }
  }

  @Test
  void aMessageSentWithTheUpgradeIsNotLost() {
    server.greeting(randomBytes(300));

    try (WebSocket socket = egress(server.onConnect(Peer::awaitClosed).url()).connect()) {
      assertThat(payload(socket.receive(PATIENCE_MILLIS))).isEqualTo(randomBytes(300));
      assertThat(socket.receive(1)).isNull();
    }
  }

  @Test
  void onlyARecycledArrayIsUsedAgain() {
    try (WebSocket socket = egress(server.onConnect(WebSocketTest::echo).url()).connect()) {
      Message kept = roundTrip(socket, randomBytes(10_000));
      Message recycled = roundTrip(socket, randomBytes(10_001));
      recycled.recycle();
      recycled.recycle();

      assertThat(roundTrip(socket, randomBytes(10_002)).array()).isSameAs(recycled.array());
      assertThat(roundTrip(socket, randomBytes(10_003)).array()).isNotSameAs(recycled.array());
      assertThat(payload(kept)).isEqualTo(randomBytes(10_000));
    }
  }

  @Test
  void aPongFollowsTheRepliesToEarlierMessages() {
    try (WebSocket socket = ingress(server.onConnect(WebSocketTest::echo).url()).connect()) {
      socket.send(new byte[] {1}, 0, 1);
      socket.ping(-42);

      assertThat(socket.receive(PATIENCE_MILLIS).isPong()).isFalse();
      assertThat(socket.receive(PATIENCE_MILLIS).pongToken()).isEqualTo(-42);
    }
  }

  @Test
  void theServersPingIsAnswered() {
    WebSocket socket = ingress(server.url()).connect();
    Peer peer = server.accept();

    peer.sendRaw(Peer.frame(Peer.PING, true, new byte[] {7, 8}));
    Peer.Frame answer = peer.receiveFrame();

    assertThat(answer.opcode()).isEqualTo(Peer.PONG);
    assertThat(answer.payload()).containsExactly(7, 8);
    socket.abort();
  }

  @Test
  void pongsWaitForTheMessageInProgressAndOnlyTheLatestIsSent() throws Exception {
    WebSocket socket = ingress(server.url()).connect();
    Peer peer = server.accept();
    CompletableFuture<Throwable> outcome = new CompletableFuture<>();
    startBlocked(() -> socket.send(new byte[FLOOD_BYTES], 0, FLOOD_BYTES), outcome);

    for (byte i = 0; i < 100; i++) {
      peer.sendRaw(Peer.frame(Peer.PING, true, new byte[] {i}));
    }
    peer.send(new byte[1]);
    socket.receive(PATIENCE_MILLIS);
    socket.ping(1);

    assertThat(peer.receiveFrame().payload().length).isEqualTo(FLOOD_BYTES);
    assertThat(peer.receiveFrame().payload()).containsExactly(99);
    assertThat(peer.receiveFrame().opcode()).isEqualTo(Peer.PING);
    assertThat(outcome.get()).isNull();
    socket.abort();
  }

  @Test
  void aSlowReceiverStopsTheSocketBeingRead() {
    int total = 96;
    byte[] megabyte = new byte[1 << 20];
    AtomicInteger sent = new AtomicInteger();
    server.onConnect(
        peer -> {
          while (sent.get() < total) {
            peer.send(megabyte);
            sent.incrementAndGet();
          }
          peer.awaitClosed();
        });

    try (WebSocket socket = egress(server.url() + "buffer_pool_size=2").connect()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .during(Duration.ofMillis(500))
          .until(() -> sent.get() >= 2);
      assertThat(sent.get()).isLessThan(total / 2);

      for (int i = 0; i < total; i++) {
        socket.receive(PATIENCE_MILLIS).recycle();
      }
    }
  }

  @Test
  void aSendThatDoesNotDrainReportsUnknownDeliveryAndEndsTheConnection() {
    WebSocket socket = ingress(server.url() + "send_timeout_ms=50").connect();

    ConnectionClosedException failure =
        catchThrowableOfType(
            ConnectionClosedException.class,
            () -> socket.send(new byte[FLOOD_BYTES], 0, FLOOD_BYTES));

    assertThat(failure.reason()).isEqualTo(Reason.SEND_TIMEOUT);
    assertThat(failure).hasMessageContaining("delivery is unknown");
    assertThat(socket.isOpen()).isFalse();
    assertThat(server.accept().awaitClosed()).isEqualTo(1006);
  }

  @Test
  void anInterruptEndsABlockedSend() throws Exception {
    WebSocket socket = ingress(server.url()).connect();
    CompletableFuture<Throwable> outcome = new CompletableFuture<>();
    Thread sender = startBlocked(() -> socket.send(new byte[FLOOD_BYTES], 0, FLOOD_BYTES), outcome);

    sender.interrupt();

    assertThat(outcome.get()).isInstanceOf(QwpInterruptedException.class);
    assertThat(socket.isOpen()).isFalse();
  }

  @Test
  void anInterruptedThreadSendsNothing() {
    WebSocket socket = ingress(server.url()).connect();
    Peer peer = server.accept();

    Thread.currentThread().interrupt();
    Throwable failure = catchThrowable(() -> socket.send(new byte[1], 0, 1));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).isInstanceOf(QwpInterruptedException.class);
    assertThatThrownBy(peer::receiveFrame).hasMessageContaining("reset");
  }

  @Test
  void abortWakesABlockedSenderAndABlockedReceiver() throws Exception {
    WebSocket socket = ingress(server.url()).connect();
    CompletableFuture<Throwable> sent = new CompletableFuture<>();
    CompletableFuture<Throwable> received = new CompletableFuture<>();
    startBlocked(() -> socket.send(new byte[FLOOD_BYTES], 0, FLOOD_BYTES), sent);
    startBlocked(() -> socket.receive(Long.MAX_VALUE), received);

    socket.abort();

    assertThat(sent.get()).hasMessageContaining("aborted by this client");
    assertThat(received.get()).hasMessageContaining("aborted by this client");
  }

  @Test
  void closeShakesHands() throws Exception {
    CompletableFuture<Integer> code = new CompletableFuture<>();
    WebSocket socket =
        ingress(server.onConnect(peer -> code.complete(peer.awaitClosed())).url()).connect();

    socket.close();
    socket.close();

    assertThat(code.get()).isEqualTo(1000);
    assertThatThrownBy(() -> socket.send(new byte[1], 0, 1))
        .isInstanceOfSatisfying(
            ConnectionClosedException.class, e -> assertThat(e.isRetryable()).isFalse());
  }

  @Test
  void closeGivesUpOnASilentServer() {
    WebSocket socket = ingress(server.url() + "close_handshake_timeout_ms=20").connect();
    Peer peer = server.accept();

    socket.close();

    assertThat(peer.receiveFrame().opcode()).isEqualTo(Peer.CLOSE);
    assertThatThrownBy(peer::receiveFrame).hasMessageContaining("reset");
  }

  @ParameterizedTest
  @CsvSource({"1000,true", "1001,true", "1012,true", "1013,true", "1009,false", "1011,false"})
  void theServersCloseCodeComesAfterItsLastMessage(int code, boolean orderly) {
    WebSocket socket = ingress(server.url()).connect();
    Peer peer = server.accept();

    peer.send(new byte[] {5});
    peer.close(code);
    peer.awaitClosed();

    assertThat(payload(socket.receive(PATIENCE_MILLIS))).containsExactly(5);
    ConnectionClosedException end = endOf(socket);
    assertThat(end.reason()).isEqualTo(Reason.CLOSED_BY_PEER);
    assertThat(end.closeCode()).isEqualTo(code);
    assertThat(end.isOrderly()).isEqualTo(orderly);
  }

  @Test
  void aCloseInTheMiddleOfASendIsReportedWithItsCode() throws Exception {
    WebSocket socket = ingress(server.url()).connect();
    Peer peer = server.accept();
    CompletableFuture<Throwable> outcome = new CompletableFuture<>();
    startBlocked(() -> socket.send(new byte[FLOOD_BYTES], 0, FLOOD_BYTES), outcome);

    peer.close(1009);
    peer.cut();

    assertThat(outcome.get()).hasMessageContaining("code 1009");
  }

  @Test
  void aSenderLearnsOfALostConnectionWhileUnreadMessagesHoldTheSocket() {
    WebSocket socket = ingress(server.url() + "buffer_pool_size=1;send_timeout_ms=20000").connect();
    Peer peer = server.accept();
    for (int i = 0; i < 5; i++) {
      peer.send(new byte[32 << 10]);
    }
    peer.reset();

    ConnectionClosedException end =
        catchThrowableOfType(
            ConnectionClosedException.class,
            () -> socket.send(new byte[FLOOD_BYTES], 0, FLOOD_BYTES));

    assertThat(end.reason()).isEqualTo(Reason.LOST);
  }

  @Test
  void aCutConnectionIsLostAndCanBeRetried() {
    WebSocket socket = ingress(server.onConnect(Peer::cut).url()).connect();

    ConnectionClosedException end = endOf(socket);

    assertThat(end.reason()).isEqualTo(Reason.LOST);
    assertThat(end.closeCode()).isEqualTo(1006);
    assertThat(end.isRetryable()).isTrue();
  }

  @Test
  void aTextFrameBreaksTheProtocol() {
    server.onConnect(peer -> peer.sendRaw(Peer.frame(0x1, true, new byte[1])));

    assertThat(endOf(ingress(server.url()).connect()).reason()).isEqualTo(Reason.PROTOCOL);
  }

  @Test
  void aListenerHearsWhatCameBeforeItAndThenTheEnd() throws Exception {
    WebSocket socket = ingress(server.greeting(new byte[] {1}).url()).connect();
    Peer peer = server.accept();
    BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

    socket.listen(
        new WebSocket.Listener() {
          @Override
          public void onMessage(Message message) {
            heard.add(message.array()[0]);
          }

          @Override
          public void onClosed(ConnectionClosedException cause) {
            socket.close();
            heard.add(cause.closeCode());
          }
        });
    peer.send(new byte[] {2});
    peer.close(1001);

    assertThat(Arrays.asList(heard.take(), heard.take(), heard.take()))
        .containsExactly((byte) 1, (byte) 2, 1001);
  }

  static void echo(Peer peer) {
    while (true) {
      peer.send(peer.receive());
    }
  }

  static Message roundTrip(WebSocket socket, byte[] bytes) {
    socket.send(bytes, 0, bytes.length);
    return socket.receive(PATIENCE_MILLIS);
  }

  static ConnectionClosedException endOf(WebSocket socket) {
    return catchThrowableOfType(
        ConnectionClosedException.class, () -> socket.receive(PATIENCE_MILLIS));
  }

  static Thread startBlocked(Runnable call, CompletableFuture<Throwable> outcome) {
    Thread thread = new Thread(() -> outcome.complete(catchThrowable(call::run)));
    thread.start();
    await()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofMinutes(1))
        .until(() -> Threads.isWaiting(thread));
    return thread;
  }
}
