package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.SenderException.Reason;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.error.SizeLimitException.Limit;
import io.qwp.client.ingress.ErrorEvent;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReconnectTest extends SenderTestBase {
  private static final String EAGER_POISON = "poison_min_escalation_window_millis=0;";

  @TempDir private Path directory;

  @Test
  void theFirstConnectIsTriedOnceByDefaultAndCanBeTriedAgain() {
    server.goDown();
    try (QwpSender sender = QwpSender.builder(server.scripted().url()).buildUnconnected()) {
      write(sender, 0, 1);
      assertThat(attempts()).isZero();
      assertThatExceptionOfType(ConnectFailedException.class).isThrownBy(sender::connect);
      assertThatExceptionOfType(ConnectFailedException.class).isThrownBy(sender::flush);
      assertThat(attempts()).isEqualTo(2);
      server.comeBack();
    }
    assertThat(server.ids()).containsExactly(0L);
  }

  @Test
  void aReconnectKeyMakesTheFirstConnectRetryEvenAfterA404() throws Exception {
    server.goDown(404);
    CompletableFuture<QwpSender> building =
        CompletableFuture.supplyAsync(() -> sender("reconnect_max_duration_millis=0;"));
    await(() -> attempts() > 3);
    assertThat(building).isNotDone();
    server.comeBack();
    building.get().close();
  }

  @Test
  void aRetriedFirstConnectEndsWithItsBudgetAndFreesTheJournal() {
    server.goDown();
    String keys = "sf_dir=" + directory + ";reconnect_max_duration_millis=20;";
    assertFails(Reason.RECONNECT_EXHAUSTED, () -> sender(keys)).withMessageContaining("503");
    server.comeBack();
    sender(keys).close();
  }

  @Test
  void refusedCredentialsEndAFirstConnectAtOnce() {
    server.goDown(401);
    assertThatExceptionOfType(ConnectFailedException.class).isThrownBy(() -> sender(""));
    try (QwpSender sender = sender("initial_connect_retry=async;sf_dir=" + directory + ";")) {
      assertThatExceptionOfType(ConnectFailedException.class)
          .isThrownBy(() -> sender.waitForAcknowledged(0, PATIENCE));
    }
    assertThat(attempts()).isEqualTo(2);
  }

  @Test
  void anInterruptCancelsAConnect() throws Exception {
    server.goDown();
    CompletableFuture<Boolean> flagWasKept = new CompletableFuture<>();
    Thread builder =
        new Thread(
            () -> {
              try {
                sender("").close();
              } catch (QwpInterruptedException e) {
                flagWasKept.complete(Thread.interrupted());
              }
            });
    builder.start();
    await(() -> attempts() > 0);
    builder.interrupt();
    builder.join();

    assertThat(flagWasKept).isCompletedWithValue(true);
  }

  @Test
  void unacknowledgedFramesAreReplayedInOrderAfterTheDictionary() {
    AtomicInteger frames = new AtomicInteger();
    try (QwpSender sender = sender("auto_flush_rows=1;")) {
      sender.table("t").longColumn("id", 0).symbol("s", "a").atNow();
      sender.drain(PATIENCE);
      server.intercept(
          (peer, sequence, frame) -> {
            if (frames.incrementAndGet() == 1) {
              peer.cut();
            }
            return frames.get() > 1;
          });
      sender.table("t").longColumn("id", 1).symbol("s", "b").atNow();
      sender.table("t").longColumn("id", 2).symbol("s", "a").atNow();
    }

    assertThat(server.rows("t"))
        .map(row -> row.get("id") + "" + row.get("s"))
        .containsExactly("0a", "1b", "2a");
    assertThat(server.frames().get(1))
        .matches(frame -> frame.tableCount() == 0 && frame.isDeferred());
  }

  @Test
  void aReplayCutsFramesAndTheDictionaryToASmallerCap() {
    try (QwpSender sender = sender("")) {
      startOutage(sender);
      for (long id = 0; id < 300; id++) {
        sender.table("t").longColumn("id", id).symbol("s", "symbol " + id).atNow();
      }
      sender.flush();
      server.maxFrameBytes(400).comeBack();
    }

    assertThat(server.rows("t"))
        .hasSize(300)
        .allMatch(row -> row.get("s").equals("symbol " + row.get("id")));
    assertThat(server.commits()).isOne();
  }

  @Test
  void aRowTooLargeForTheNewServerFailsLoudlyButASymbolWaitsForAnother() {
    try (QwpSender sender = sender("")) {
      startOutage(sender);
      sender.table("t").longColumn("id", 0).symbol("s", "x".repeat(500)).atNow();
      sender.flush();
      server.maxFrameBytes(400).comeBack();
      await(() -> log.linesWith("a symbol needs").size() > 5);
      server.maxFrameBytes(10_000);
      sender.drain(PATIENCE);

      startOutage(sender);
      sender.table("t").stringColumn("v", "x".repeat(2000)).atNow();
      sender.flush();
      server.maxFrameBytes(1000).comeBack();
      assertTooLarge(Limit.ROW, () -> sender.drain(PATIENCE));
    }
    assertThat(server.ids()).containsExactly(0L);
  }

  @Test
  void aServerThatFallsSilentIsLeft() {
    server.intercept(
        (peer, sequence, frame) -> {
          boolean silent = server.connections() == 1;
          peer.answerPings(!silent);
          return !silent;
        });
    try (QwpSender sender = sender("keepalive_interval_millis=10;send_timeout_ms=300;")) {
      write(sender, 0, 1);
    }
    assertThat(server.ids()).contains(0L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"reconnect_max_attempts=3;", "reconnect_max_duration_millis=20;"})
  void anExplicitLimitBoundsAnOutageAndThenFailsLoudly(String limit) {
    try (QwpSender sender = sender(limit)) {
      server.goDown();
      assertFails(Reason.RECONNECT_EXHAUSTED, () -> sender.waitForAcknowledged(0, PATIENCE));
      assertFails(Reason.RECONNECT_EXHAUSTED, () -> write(sender, 0, 1));
    }
    assertThat(log.linesWith("The sender has stopped")).hasSize(1);
  }

  @Test
  void refusedCredentialsEndARunningSenderUnlessItHasAJournal() {
    try (QwpSender sender = sender("")) {
      server.goDown(403);
      assertThatExceptionOfType(ConnectFailedException.class)
          .isThrownBy(() -> sender.waitForAcknowledged(0, PATIENCE));
    }
    server.comeBack();
    try (QwpSender sender = sender("sf_dir=" + directory + ";reconnect_max_attempts=1;")) {
      server.goDown(401);
      int before = attempts();
      write(sender, 0, 1);
      sender.flush();
      await(() -> attempts() > before + 5);
      server.comeBack();
    }
    assertThat(server.ids()).containsExactly(0L);
  }

  @Test
  void aJournalledSenderWaitsForAServerWithDurableAcknowledgementsAndRoomForItsTransaction() {
    server.scripted().header("X-QWP-Durable-Ack", "enabled");
    try (QwpSender sender =
        sender("transaction=strict;request_durable_ack=on;sf_dir=" + directory + ";")) {
      startOutage(sender);
      write(sender, 0, 10);
      sender.flush();
      server.scripted().header("X-QWP-Durable-Ack", null);
      server.maxUncommittedRows(10).comeBack();
      int before = attempts();
      await(() -> attempts() > before + 3);
      server.scripted().header("X-QWP-Durable-Ack", "enabled");
      await(() -> log.linesWith("qwp.max.uncommitted.rows").size() > 3);
      assertThat(server.ids()).isEmpty();
      server.maxUncommittedRows(11);
    }
    assertThat(server.ids()).isEqualTo(range(0, 10));
  }

  @Test
  void aRetriableRejectionIsReplayedFromTheLastAcknowledgement() {
    try (QwpSender sender = sender("auto_flush_rows=1;")) {
      write(sender, 0, 1);
      sender.drain(PATIENCE);
      server.rejectOnce(ServerStatus.WRITE_ERROR, "disk is busy");
      write(sender, 1, 4);
    }

    assertThat(server.ids()).isEqualTo(range(0, 4));
    assertThat(log.linesWith("disk is busy")).singleElement().asString().contains("WARN");
  }

  @Test
  void aTerminalRejectionFailsTheProducerAndTheWatermarkStopsBeforeIt() {
    server.intercept(
        (peer, sequence, frame) ->
            sequence == 0
                || ModelServer.reject(
                    peer, sequence, ServerStatus.SCHEMA_MISMATCH, "id is a UUID"));
    try (QwpSender sender = sender("auto_flush_rows=1;")) {
      write(sender, 0, 2);
      assertThatExceptionOfType(FrameRejectedException.class)
          .isThrownBy(() -> sender.drain(PATIENCE))
          .withMessageContainingAll("SCHEMA_MISMATCH", "id is a UUID");
      assertThatExceptionOfType(FrameRejectedException.class).isThrownBy(() -> write(sender, 2, 3));
      assertThat(sender.acknowledgedSequence()).isZero();
    }
    assertThat(server.connections()).isOne();
  }

  @Test
  void closeThrowsARejectionThatNobodyHasSeen() {
    server.rejectOnce(ServerStatus.INTERNAL_ERROR, "failed to create table update details: t");
    QwpSender sender = sender("");
    write(sender, 0, 1);
    sender.flush();
    await(() -> !log.linesWith("The sender has stopped").isEmpty());

    assertThatExceptionOfType(FrameRejectedException.class).isThrownBy(sender::close);
  }

  @Test
  void withReconnectOffAnyFailureIsFinal() {
    server.rejectOnce(ServerStatus.WRITE_ERROR, "disk is busy");
    try (QwpSender sender = sender("reconnect=off;")) {
      write(sender, 0, 1);
      assertThatExceptionOfType(FrameRejectedException.class)
          .isThrownBy(() -> flushAndDrain(sender));
    }
    try (QwpSender sender = sender("reconnect=off;")) {
      server.goDown();
      assertThatExceptionOfType(ConnectionClosedException.class)
          .isThrownBy(() -> sender.waitForAcknowledged(0, PATIENCE));
    }
    assertThat(attempts()).isEqualTo(2);
  }

  @Test
  void aFrameThatKeepsKillingItsConnectionIsGivenUpOn() {
    server.intercept(
        (peer, sequence, frame) -> {
          peer.close(1011);
          return false;
        });
    try (QwpSender sender = sender(EAGER_POISON)) {
      write(sender, 0, 1);
      assertFails(Reason.POISON_FRAME, () -> flushAndDrain(sender))
          .withMessageContaining("4 failures");
    }
    assertThat(server.connections()).isEqualTo(4);
  }

  @Test
  void aJournalKeepsAPoisonFrameInQuarantine() {
    server.intercept(
        (peer, sequence, frame) ->
            ModelServer.reject(peer, sequence, ServerStatus.WRITE_ERROR, "no"));
    List<ErrorEvent> errors = new CopyOnWriteArrayList<>();
    try (QwpSender sender =
        builder(EAGER_POISON + "sf_dir=" + directory + ";").onError(errors::add).build()) {
      write(sender, 0, 1);
      assertFails(Reason.POISON_FRAME, () -> flushAndDrain(sender));
    }

    await(() -> errors.size() == 4);
    assertThat(errors.get(3).category()).isEqualTo(ErrorEvent.Category.POISON_FRAME);
    assertThat(errors.get(3).rejection().orElseThrow().status())
        .isEqualTo(ServerStatus.WRITE_ERROR);
    assertThat(errors.get(3).quarantinePath().orElseThrow()).isDirectoryContaining("glob:**.sfa");
  }

  private int attempts() {
    return server.scripted().requests().size();
  }
}
