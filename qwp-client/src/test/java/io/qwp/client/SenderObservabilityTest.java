package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.ingress.DeliveryMetrics;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.ingress.FrameStore;
import io.qwp.client.ingress.ProgressEvent;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.client.sender.internal.journal.JournalListener;
import io.qwp.client.sender.internal.journal.SenderJournal;
import io.qwp.client.transport.ConnectionEvent;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SenderObservabilityTest extends SenderTestBase {
  @TempDir private Path directory;

  @Test
  void metricsFollowRowsFromStagingToTheServer() {
    try (QwpSender sender = sender("sf_dir=" + directory + ";")) {
      startOutage(sender);
      write(sender, 0, 10);
      SenderMetrics staged = sender.metrics();
      sender.flush();
      DeliveryMetrics queued = sender.metrics().delivery();
      server.comeBack();
      sender.drain(PATIENCE);
      DeliveryMetrics delivered = sender.metrics().delivery();

      assertThat(staged.pendingRows()).isEqualTo(10);
      assertThat(staged.pendingBytes()).isBetween(160L, 240L);
      assertThat(
              List.of(
                  queued.publishedSequence(),
                  queued.acknowledgedSequence(),
                  queued.pendingFrames()))
          .containsExactly(0L, -1L, 1L);
      assertThat(queued.bufferedBytes()).isPositive();
      assertThat(queued.journal().segments()).isPositive();
      assertThat(queued.journal().syncs()).isPositive();
      assertThat(delivered.pendingFrames()).isZero();
      assertThat(delivered.connected()).isTrue();
      assertThat(delivered.reconnects()).isPositive();
    }
  }

  @Test
  void listenersHearOfProgressAndFailoverOnThreadsOfTheirOwnEvenIfTheyThrow() {
    List<ProgressEvent> progress = new CopyOnWriteArrayList<>();
    List<ConnectionEvent.Kind> connections = new CopyOnWriteArrayList<>();
    Set<String> threads = ConcurrentHashMap.newKeySet();
    try (ModelServer standby = new ModelServer();
        QwpSender sender =
            builder("addr=" + standby.scripted().address() + ";")
                .onProgress(
                    event -> {
                      threads.add(Thread.currentThread().getName());
                      progress.add(event);
                      throw new IllegalStateException("a listener's fault");
                    })
                .onConnection(
                    event -> {
                      threads.add(Thread.currentThread().getName());
                      connections.add(event.kind());
                    })
                .build()) {
      server.goDown();
      write(sender, 0, 1);
      flushAndDrain(sender);
      await(
          () ->
              sender.metrics().delivery().events().progressListener().delivered() == 2
                  && connections.size() == 3);

      assertThat(standby.ids()).containsExactly(0L);
    }

    assertThat(progress)
        .containsExactlyInAnyOrder(
            new ProgressEvent(ProgressEvent.Kind.PUBLISHED, 0),
            new ProgressEvent(ProgressEvent.Kind.ACKNOWLEDGED, 0));
    assertThat(connections)
        .containsExactly(
            ConnectionEvent.Kind.CONNECTED,
            ConnectionEvent.Kind.DISCONNECTED,
            ConnectionEvent.Kind.FAILED_OVER);
    assertThat(threads).containsOnly("qwp-progress-listener", "qwp-connection-listener");
  }

  @Test
  void aRejectionEventSaysWhatWasRejectedAndWhatWasDone() {
    List<ErrorEvent> errors = new CopyOnWriteArrayList<>();
    server.intercept(
        (peer, sequence, frame) ->
            switch (server.connections()) {
              case 1 ->
                  sequence < 2
                      || ModelServer.reject(peer, sequence, ServerStatus.WRITE_ERROR, "busy");
              default ->
                  sequence < 1
                      || ModelServer.reject(peer, sequence, ServerStatus.PARSE_ERROR, "bad bytes");
            });
    try (QwpSender sender =
        builder("transaction=on;auto_flush_rows=2;").onError(errors::add).build()) {
      write(sender, 0, 1);
      flushAndDrain(sender);
      write(sender, 1, 5);
      await(() -> errors.size() == 2 && sender.metrics().delivery().events().errors() == 2);
      assertThatThrownBy(() -> sender.waitForAcknowledged(1, PATIENCE))
          .isSameAs(errors.get(1).error());
    }

    ErrorEvent retried = errors.get(0);
    FrameRejectedException rejection = retried.rejection().orElseThrow();
    assertThat(retried.category()).isEqualTo(ErrorEvent.Category.REJECTED);
    assertThat(errors)
        .map(ErrorEvent::policy)
        .containsExactly(ErrorEvent.Policy.RETRY, ErrorEvent.Policy.TERMINAL);
    assertThat(List.of(retried.firstFrame(), retried.lastFrame(), rejection.wireSequence()))
        .containsExactly(1L, 2L, 2L);
    assertThat(retried.table()).contains("t");
    assertThat(rejection.status()).isEqualTo(ServerStatus.WRITE_ERROR);
    assertThat(rejection.serverMessage()).isEqualTo("busy");
    assertThat(errors.get(1).rejection().orElseThrow().wireSequence()).isOne();
    assertThat(errors.get(1).lastFrame()).isEqualTo(2);
    assertThat(log.linesWith("busy")).isEmpty();
    assertThat(log.linesWith("bad bytes")).singleElement().asString().contains("ERROR");
  }

  @Test
  void aRecoveredUncommittedTransactionIsReportedDuringTheBuildAndCannotBeAwaited() {
    FrameEncoder encoder = new FrameEncoder();
    encoder.begin(true, new SymbolList(), 0, 0);
    leaveInJournal("", encoder.finish());
    List<ErrorEvent> errors = new CopyOnWriteArrayList<>();

    try (QwpSender sender = builder("sf_dir=" + directory + ";").onError(errors::add).build()) {
      assertThat(errors).map(ErrorEvent::category).containsExactly(ErrorEvent.Category.DATA_LOSS);
      assertFails(SenderException.Reason.ABANDONED, () -> sender.waitForAcknowledged(0, PATIENCE));
      await(() -> sender.metrics().delivery().pendingFrames() == 0);
      assertThat(sender.acknowledgedSequence()).isEqualTo(-1);
      write(sender, 0, 1);
      long sequence = sender.flushAndGetSequence();
      sender.waitForAcknowledged(sequence, PATIENCE);
      assertThat(sender.acknowledgedSequence()).isEqualTo(sequence);
    }
  }

  @Test
  void orphanEventsReachTheirListener() {
    leaveInJournal("sender_id=gone;", Frame.commit());
    List<OrphanEvent.Kind> events = new CopyOnWriteArrayList<>();

    try (QwpSender sender =
        builder("sf_dir=" + directory + ";drain_orphans=on;")
            .onOrphan(event -> events.add(event.kind()))
            .build()) {
      await(() -> events.contains(OrphanEvent.Kind.DRAINED));
      assertThat(sender.publishedSequence()).isEqualTo(-1);
    }
    assertThat(server.frames()).hasSize(1);
  }

  private void leaveInJournal(String keys, Frame frame) {
    QwpConfig config = QwpConfig.parse(server.url() + "sf_dir=" + directory + ";" + keys);
    try (FrameStore journal = SenderJournal.open(config, new JournalListener() {})) {
      journal.append(List.of(frame));
    }
  }
}
