package io.qwp.client.journal.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpSender;
import io.qwp.client.error.DataLossException;
import io.qwp.client.error.JournalException;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.Peer;
import io.qwp.testkit.QwpServer;
import io.qwp.testkit.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The journal as a sender's user meets it. A copy of an open slot stands in for a kill. */
class JournalledSenderITCase extends JournalTestBase {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String NO_WAITING =
      "initial_connect_retry=async;close_flush_timeout_millis=0;";

  private final QwpServer server = QwpServer.shared();
  private final FaultProxy proxy = FaultProxy.to(server);
  private final String table = QwpServer.uniqueTable("journal");
  private final List<ErrorEvent> errors = new CopyOnWriteArrayList<>();

  @AfterEach
  void closeProxy() {
    proxy.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "periodic", "memory"})
  void theNextSenderDeliversRowsAcceptedDuringAnOutage(String durability) {
    try (QwpSender first = offline("sf_max_segment_bytes=1k;sf_durability=" + durability + ";")) {
      write(first, 0, 500);
      assertThat(first.flushAndGetSequence()).isPositive().isEqualTo(first.publishedSequence());
    }

    try (QwpSender next = online("")) {
      write(next, 500, 510);
    }

    assertStored(LongStream.range(0, 510));
    assertThat(slot()).isDirectoryNotContaining("glob:**.sfa");
  }

  @Test
  void symbolsOutliveTheTrimmedFramesThatDefinedThem() throws IOException {
    try (QwpSender first = sender(proxy.url(), NO_WAITING + "sf_max_segment_bytes=1k;")) {
      write(first, 0, 300);
      first.flush();
      first.drain(PATIENCE);
      await().until(() -> first.metrics().delivery().journal().segments() == 1);
      proxy.refuse(true);
      proxy.reset();
      write(first, 300, 310);
      first.flush();
    }
    assertThat(Manifest.read(new Slot(disk, slot()))).matches(bounds -> bounds.head() > 0);

    online("").close();

    assertStored(LongStream.range(0, 310));
  }

  @Test
  void aJournalOfTwoSegmentsCarriesAnyAmountWhileTheServerKeepsUp() {
    try (QwpSender sender =
        online("auto_flush_rows=50;sf_max_segment_bytes=2k;sf_max_total_bytes=4160;")) {
      write(sender, 0, 3000);
    }

    assertStored(LongStream.range(0, 3000));
  }

  @Test
  void aFullJournalKeepsTheRowsStagedForTheNextFlush() {
    try (QwpSender sender =
        offline(
            "sf_max_segment_bytes=1k;sf_max_total_bytes=2112;sf_wait_when_full=off;auto_flush_interval=off;")) {
      long[] written = {0};
      assertFails(
          JournalException.Reason.FULL,
          "sf_max_total_bytes",
          () -> {
            while (written[0] < 1000) {
              write(sender, written[0], written[0] + 10);
              written[0] += 10;
              sender.flush();
            }
          });

      proxy.refuse(false);
      sender.drain(PATIENCE);
      sender.flush();
      sender.drain(PATIENCE);

      assertStored(LongStream.range(0, written[0]));
    }
  }

  @Test
  void aStrictTransactionThatFillsTheJournalCanStillCommit() {
    long[] written = {0};
    try (QwpSender sender =
        online(
            "transaction=strict;auto_flush_rows=20;sf_max_segment_bytes=1k;sf_max_total_bytes=4224;")) {
      assertThatThrownBy(
              () -> {
                for (; written[0] < 10_000; written[0]++) {
                  write(sender, written[0], written[0] + 1);
                }
              })
          .isInstanceOf(TransactionTooLargeException.class);
      sender.flush();
    }

    assertThat(written[0]).isGreaterThan(100);
    assertStored(LongStream.range(0, written[0]));
  }

  @Test
  void anUnfinishedTransactionIsNeverCommittedEvenAfterASecondCrash() throws IOException {
    String transactional = "transaction=strict;auto_flush_rows=5;";
    long unfinished;
    try (QwpSender first = offline(transactional)) {
      write(first, 0, 10);
      unfinished = first.flushAndGetSequence() + 1;
      write(first, 10, 20);
      SlotImage.of(slot()).writeTo(root.resolve("once"));
    }
    try (QwpSender second = offline(transactional + "sender_id=once;")) {
      assertThatThrownBy(() -> second.waitForAcknowledged(unfinished, PATIENCE))
          .isInstanceOfSatisfying(
              SenderException.class,
              e -> assertThat(e.reason()).isEqualTo(SenderException.Reason.ABANDONED));
      write(second, 20, 30);
      second.flush();
      SlotImage.of(root.resolve("once")).writeTo(root.resolve("twice"));
    }

    online("sender_id=twice;").close();

    assertStored(LongStream.concat(LongStream.range(0, 10), LongStream.range(20, 30)));
    assertThat(reportedLosses()).containsExactly(DataLossException.Reason.UNCOMMITTED_TRANSACTION);
  }

  @Test
  void abandonedFramesDoNotAdvanceTheWatermark() throws IOException {
    long committed;
    try (QwpSender first = offline("transaction=strict;auto_flush_rows=5;")) {
      write(first, 0, 3);
      committed = first.flushAndGetSequence();
      write(first, 3, 13);
      SlotImage.of(slot()).writeTo(root.resolve("killed"));
    }

    try (QwpSender next = online("sender_id=killed;")) {
      await().until(() -> next.metrics().delivery().pendingFrames() == 0);
      assertThat(next.acknowledgedSequence()).isEqualTo(committed);

      write(next, 13, 14);
      long later = next.flushAndGetSequence();
      next.waitForAcknowledged(later, PATIENCE);
      assertThat(next.acknowledgedSequence()).isEqualTo(later);
    }
  }

  @Test
  void aCorruptSlotIsReportedDuringTheBuildAndTheSenderStarts() throws IOException {
    imageOf(0, TestFrames.committed("rows")).without("sf-manifest.bin").writeTo(slot());

    try (QwpSender sender = online("")) {
      assertThat(errors).hasSize(1);
      assertThat(errors.get(0).category()).isEqualTo(ErrorEvent.Category.DATA_LOSS);
      assertThat(errors.get(0).quarantinePath()).contains(root.resolve("default.unreplayable-0"));
      write(sender, 0, 3);
    }

    assertStored(LongStream.range(0, 3));
  }

  @Test
  void theRowsOfAPoisonFrameAreQuarantinedAndCanBeDeliveredLater() throws IOException {
    Path quarantine = root.resolve("default.unreplayable-0");
    try (ScriptedServer hostile = ScriptedServer.start();
        QwpSender sender =
            sender(
                hostile.onConnect(JournalledSenderITCase::failAfterOneFrame).url(),
                "auto_flush_interval=off;poison_min_escalation_window_millis=0;")) {
      write(sender, 0, 3);
      assertThatThrownBy(() -> sender.waitForAcknowledged(sender.flushAndGetSequence(), PATIENCE))
          .hasMessageContaining("gave up on the rows from sequence 0");
      await().until(() -> errors.stream().anyMatch(e -> e.quarantinePath().isPresent()));
      assertThatThrownBy(() -> sender.drain(PATIENCE)).isInstanceOf(SenderException.class);
    }

    Files.move(quarantine, root.resolve("again"));
    online("sender_id=again;").close();

    assertStored(LongStream.range(0, 3));
  }

  @Test
  void aFailedStartLeavesTheBacklogAndFreesTheSlot() {
    try (QwpSender first = offline("")) {
      write(first, 0, 3);
      assertFails(JournalException.Reason.LOCKED, "sender_id", () -> online(""));
    }
    assertThatThrownBy(() -> sender(proxy.url(), "initial_connect_retry=off;"))
        .hasMessageContaining(proxy.address());

    online("").close();

    assertStored(LongStream.range(0, 3));
  }

  @Test
  void aSenderDrainsItsSiblingsButNotTheirRolledBackRows() {
    try (QwpSender other = offline("sender_id=other;transaction=strict;auto_flush_rows=5;")) {
      write(other, 0, 10);
      other.rollback();
      write(other, 10, 20);
      other.flush();
    }
    List<OrphanEvent.Kind> events = new CopyOnWriteArrayList<>();

    try (QwpSender sender =
        QwpSender.builder(server.url() + "sf_dir=" + root + ";drain_orphans=on;")
            .onOrphan(event -> events.add(event.kind()))
            .build()) {
      write(sender, 20, 30);
      await().until(() -> events.contains(OrphanEvent.Kind.DRAINED));
    }

    assertStored(LongStream.range(10, 30));
  }

  @Test
  void symbolsThatStartAfreshKeepTheirMeaningAcrossARestart() {
    try (QwpSender first = sender(proxy.url(), NO_WAITING + "symbol_dict_reset_threshold=10;")) {
      write(first, 0, 20);
      first.waitForAcknowledged(first.flushAndGetSequence(), PATIENCE);
      proxy.refuse(true);
      proxy.reset();
      write(first, 25, 30);
    }
    try (Journal journal = open(slot(), "")) {
      assertThat(journal.symbols().size()).isEqualTo(5);
    }

    online("").close();

    assertStored(LongStream.concat(LongStream.range(0, 20), LongStream.range(25, 30)));
  }

  private static void failAfterOneFrame(Peer peer) {
    peer.receive();
    peer.close(1011);
  }

  private QwpSender offline(String keys) {
    proxy.refuse(true);
    return sender(proxy.url(), NO_WAITING + keys);
  }

  private QwpSender online(String keys) {
    return sender(server.url(), keys);
  }

  private QwpSender sender(String url, String keys) {
    return QwpSender.builder(url + "sf_dir=" + root + ";reconnect_max_backoff_millis=20;" + keys)
        .onError(errors::add)
        .build();
  }

  private void write(QwpSender sender, long from, long to) {
    for (long n = from; n < to; n++) {
      sender.table(table).symbol("s", "s" + n % 40).longColumn("n", n).at(Instant.ofEpochSecond(n));
    }
  }

  private void assertStored(LongStream numbers) {
    assertThat(server.rows(table, "SELECT n, s FROM " + table))
        .isEqualTo(numbers.mapToObj(n -> List.of(n, "s" + n % 40)).toList());
  }

  private List<DataLossException.Reason> reportedLosses() {
    return errors.stream()
        .map(ErrorEvent::error)
        .filter(DataLossException.class::isInstance)
        .map(error -> ((DataLossException) error).reason())
        .toList();
  }
}
