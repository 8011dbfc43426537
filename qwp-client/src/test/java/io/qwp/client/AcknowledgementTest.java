package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.SenderException.Reason;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.ingress.Replies;
import io.qwp.client.transport.Threads;
import io.qwp.testkit.Peer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcknowledgementTest extends SenderTestBase {
  private static final Duration BRIEFLY = Duration.ofMillis(30);

  private final BlockingQueue<Peer> peers = new LinkedBlockingQueue<>();
  private final AtomicInteger frames = new AtomicInteger();
  private final AtomicInteger pings = new AtomicInteger();

  @Test
  void sequencesAreReturnedAtOnceAndAcknowledgedCumulatively() throws Exception {
    letTheTestReply();
    try (QwpSender sender = sender("flush_wait=ack;")) {
      assertThat(sender.flushAndGetSequence()).isEqualTo(-1);
      publish(sender, 3);
      assertThat(sender.publishedSequence()).isEqualTo(2);
      assertThatExceptionOfType(AckTimeoutException.class)
          .isThrownBy(() -> sender.waitForAcknowledged(0, BRIEFLY));
      CompletableFuture<Void> first =
          CompletableFuture.runAsync(() -> sender.waitForAcknowledged(0, PATIENCE));
      Peer peer = peers.take();

      peer.send(Replies.ok(1));
      sender.waitForAcknowledged(1, PATIENCE);
      first.get();
      assertThat(sender.acknowledgedSequence()).isOne();
      assertThatExceptionOfType(AckTimeoutException.class).isThrownBy(() -> sender.drain(BRIEFLY));
      peer.send(Replies.ok(2));
      sender.drain(Duration.ofSeconds(Long.MAX_VALUE));
    }
  }

  @Test
  void aFlushCanWaitForItsAcknowledgementWithinADeadline() {
    try (QwpSender sender = sender("flush_wait=ack;ack_timeout_ms=60000;")) {
      write(sender, 0, 1);
      sender.commit();
      assertThat(sender.acknowledgedSequence()).isZero();
    }
    try (QwpSender sender = sender("flush_wait=ack;ack_timeout_ms=20;")) {
      startOutage(sender);
      write(sender, 1, 2);
      assertThatExceptionOfType(AckTimeoutException.class)
          .isThrownBy(sender::flush)
          .withMessageContaining("the last failure was");
      server.comeBack();
    }

    assertThat(server.ids()).containsExactly(0L, 1L);
  }

  @Test
  void aWaitingFlushReadsItsOwnAcknowledgementAndSurvivesAnInterrupt() throws Exception {
    letTheTestReply();
    try (QwpSender sender = sender("flush_wait=ack;close_flush_timeout_millis=0;")) {
      Peer peer = peers.take();
      boolean callerRead = false;
      // The delivery thread takes over if it happens to be awake, so one flush may not be enough.
      for (int sequence = 0; sequence < 50 && !callerRead; sequence++) {
        CompletableFuture<Throwable> outcome = new CompletableFuture<>();
        write(sender, sequence, sequence + 1);
        Thread caller = new Thread(() -> outcome.complete(catchThrowable(sender::flush)));
        caller.start();
        int sent = sequence + 1;
        await(() -> frames.get() == sent && Threads.isWaiting(caller));
        callerRead = Threads.isSelecting(caller);

        caller.interrupt();
        assertThat(outcome.get()).isInstanceOf(QwpInterruptedException.class);
        peer.send(Replies.ok(sequence));
        sender.waitForAcknowledged(sequence, PATIENCE);
      }

      assertThat(callerRead).isTrue();
      assertThat(server.connections()).isOne();
    }
  }

  @Test
  void theWatermarkFollowsDurableProgressWhichIsPolled() throws Exception {
    letTheTestReply();
    server.scripted().header("X-QWP-Durable-Ack", "enabled");
    try (QwpSender sender =
        sender(
            "flush_wait=durable;durable_ack_keepalive_interval_millis=2;keepalive_interval_millis=off;")) {
      publish(sender, 2);
      Peer peer = peers.take();
      assertThat(peer.request().header("X-QWP-Request-Durable-Ack")).isEqualTo("true");

      peer.send(Replies.ok(0, Map.of("t", 5L, "u", 2L)));
      peer.send(Replies.ok(1, Map.of("t", 6L)));
      peer.send(Replies.durable(Map.of("t", 6L, "u", 1L)));
      await(() -> pings.get() >= 5);
      assertThat(sender.acknowledgedSequence()).isEqualTo(-1);

      peer.send(Replies.durable(Map.of("u", 2L)));
      sender.waitForAcknowledged(1, PATIENCE);
    }
  }

  @Test
  void durableAcknowledgementsOfferedUnaskedChangeNothing() throws Exception {
    letTheTestReply();
    server.scripted().header("X-QWP-Durable-Ack", "enabled");
    try (QwpSender sender = sender("")) {
      publish(sender, 1);
      peers.take().send(Replies.ok(0, Map.of("t", 5L)));
      sender.drain(PATIENCE);

      assertThat(sender.acknowledgedSequence()).isZero();
    }
  }

  @Test
  void withoutDurableAcknowledgementsABlockingStartFailsAndAnAsyncOneWaits() {
    assertThatExceptionOfType(ConnectFailedException.class)
        .isThrownBy(() -> sender("request_durable_ack=on;initial_connect_retry=sync;"))
        .satisfies(
            e ->
                assertThat(e.reason())
                    .isEqualTo(ConnectFailedException.Reason.DURABLE_ACK_UNAVAILABLE));
    assertThat(server.scripted().requests()).hasSize(1);

    try (QwpSender sender = sender("request_durable_ack=on;initial_connect_retry=async;")) {
      write(sender, 0, 1);
      sender.flush();
      await(() -> server.scripted().requests().size() > 3);
      assertThat(server.ids()).isEmpty();
      server.scripted().header("X-QWP-Durable-Ack", "enabled");
    }
    assertThat(server.ids()).containsExactly(0L);
  }

  @Test
  void closePublishesCompletedRowsAndWarnsOfAnUnfinishedOne() {
    QwpSender sender = sender("");
    write(sender, 0, 2);
    sender.table("t");
    sender.close();
    sender.close();

    assertThat(server.ids()).containsExactly(0L, 1L);
    assertThat(log.linesWith("never ended")).singleElement().asString().contains("WARN");
    assertFails(Reason.CLOSED, () -> sender.table("t"));
  }

  @Test
  void closeThrowsAfterItsTimeoutAndStillFreesEverything() throws Exception {
    letTheTestReply();
    List<Thread> before = List.copyOf(Thread.getAllStackTraces().keySet());
    QwpSender sender = sender("close_flush_timeout_millis=20;");
    publish(sender, 2);

    assertFails(Reason.CLOSE_TIMEOUT, sender::close)
        .withMessageContaining("2 rows were not delivered")
        .satisfies(e -> assertThat(e.undeliveredRows()).hasSize(2));

    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !before.contains(thread))
        .noneMatch(thread -> thread.getName().equals("qwp-sender"));
    await(() -> !sender.metrics().delivery().connected());
  }

  @Test
  void aCloseThatSkipsTheWaitReportsWhatItDrops() {
    List<ErrorEvent> errors = new CopyOnWriteArrayList<>();
    try (QwpSender sender = builder("close_flush_timeout_millis=0;").onError(errors::add).build()) {
      startOutage(sender);
      write(sender, 0, 1);
    }

    await(() -> !errors.isEmpty());
    assertThat(errors.get(0).category()).isEqualTo(ErrorEvent.Category.DATA_LOSS);
    assertThat(log.linesWith("1 row was not delivered"))
        .singleElement()
        .asString()
        .contains("ERROR");
  }

  @Test
  void framesThatACloseLeavesInAJournalAreDeliveredByTheNextSender(@TempDir Path directory) {
    String journal = "sf_dir=" + directory + ";";
    QwpSender first = sender(journal + "close_flush_timeout_millis=10;");
    first.table("t").longColumn("id", 0).symbol("s", "old").atNow();
    first.flush();
    await(() -> first.acknowledgedSequence() == 0);
    startOutage(first);
    first.table("t").longColumn("id", 1).symbol("s", "old").atNow();
    assertFails(Reason.CLOSE_TIMEOUT, first::close)
        .withMessageContaining("the journal keeps 1 row");

    server.comeBack();
    try (QwpSender second = sender(journal)) {
      second.table("t").longColumn("id", 2).symbol("s", "new").atNow();
    }

    assertThat(server.rows("t"))
        .map(row -> row.get("id") + " " + row.get("s"))
        .containsExactly("0 old", "1 old", "2 new");
  }

  private void letTheTestReply() {
    server
        .scripted()
        .onConnect(
            peer -> {
              peers.add(peer);
              while (true) {
                switch (peer.receiveFrame().opcode()) {
                  case Peer.BINARY -> frames.incrementAndGet();
                  case Peer.PING -> pings.incrementAndGet();
                  default -> peer.cut();
                }
              }
            });
  }

  /** Publishes one frame for each row, and waits until the server has them. */
  private void publish(QwpSender sender, int count) {
    for (int i = 0; i < count; i++) {
      write(sender, i, i + 1);
      assertThat(sender.flushAndGetSequence()).isEqualTo(i);
    }
    await(() -> frames.get() == count);
  }
}
