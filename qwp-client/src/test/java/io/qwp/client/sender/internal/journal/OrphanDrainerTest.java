package io.qwp.client.sender.internal.journal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.deferred;
import static io.qwp.client.journal.internal.TestFrames.pending;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.DataLossException;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.journal.Journals;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.client.journal.OrphanEvent.Kind;
import io.qwp.client.journal.internal.Journal;
import io.qwp.client.journal.internal.JournalTestBase;
import io.qwp.client.journal.internal.SimulatedDisk.Operation;
import io.qwp.client.journal.internal.SlotImage;
import io.qwp.client.journal.internal.TestFrames;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OrphanDrainerTest extends JournalTestBase {
  private static final String RESCAN = "orphan_scan_interval_millis=10;";
  private static final String SCAN_ONCE = "orphan_scan_interval_millis=0;";
  private static final int OK = 0;
  private static final int SCHEMA_MISMATCH = 3;
  private static final int WRITE_ERROR = 9;

  private final ScriptedServer server = ScriptedServer.start();
  private final List<String> received = new CopyOnWriteArrayList<>();
  private final List<OrphanEvent> events = new CopyOnWriteArrayList<>();
  private final List<DataLossException> reported = new CopyOnWriteArrayList<>();
  private final List<OrphanDrainer> drainers = new CopyOnWriteArrayList<>();
  private volatile int status = OK;

  private final JournalListener listener =
      new JournalListener() {
        @Override
        public void onDataLoss(DataLossException loss) {
          reported.add(loss);
        }

        @Override
        public void onOrphanEvent(OrphanEvent event) {
          events.add(event);
        }
      };

  @AfterEach
  void stop() {
    drainers.forEach(OrphanDrainer::close);
    server.close();
  }

  @Test
  void drainsSiblingsButNotOwnLockedFailedOrQuarantinedSlots() throws IOException {
    for (String name : List.of("a", "b.unreplayable-0", "default", "failed", "locked", "z")) {
      orphan(name, committed(name));
    }
    Files.createFile(root.resolve("failed/.failed"));
    open(root.resolve("locked"), SMALL);
    assertThat(Journals.listSlots(root))
        .map(slot -> slot.getFileName().toString())
        .containsExactly("a", "default", "locked", "z");

    server.onConnect(this::answer);
    QwpConfig config = drainConfig(SCAN_ONCE + "max_background_drainers=1;");
    drainers.add(OrphanDrainer.forSender(config, connector(config), listener));

    awaitEvent(Kind.DRAINED, "z");
    assertThat(events)
        .map(event -> event.kind() + " " + event.path().getFileName())
        .containsExactly("FOUND a", "DRAINED a", "LOCKED locked", "FOUND z", "DRAINED z");
    assertThat(received).containsExactly("a", "z");
    assertThat(server.connections()).isEqualTo(2);
    assertThat(root.resolve("a").toFile().list()).containsOnly(".lock", ".lock.pid");
  }

  @Test
  void aLaterScanAdoptsASlotWhoseOwnerHasGone() {
    Journal owner = open(root.resolve("a"), SMALL);
    append(owner, committed("left behind"));
    server.onConnect(this::answer);
    start(RESCAN);
    awaitEvent(Kind.LOCKED, "a");

    owner.close();

    awaitEvent(Kind.DRAINED, "a");
    assertThat(received).containsExactly("left behind");
  }

  @Test
  void drainsNoMoreSlotsAtOnceThanAllowedAndKeepsThemOnClose() throws IOException {
    for (String name : List.of("a", "b", "c")) {
      orphan(name, committed(name));
    }
    OrphanDrainer drainer = start(RESCAN + "max_background_drainers=2;");
    server.accept().receive();
    server.accept().receive();

    drainer.close();

    assertThat(events).map(OrphanEvent::kind).containsExactly(Kind.FOUND, Kind.FOUND);
    for (String name : List.of("a", "b", "c")) {
      assertThat(pending(open(root.resolve(name), SMALL))).containsExactly(name);
    }
  }

  @Test
  void neverSendsAnUnfinishedOrRolledBackTransaction() throws IOException {
    orphan("a", deferred("no"), Frame.rollback(), committed("yes"), deferred("unfinished"));
    server.onConnect(this::answer);

    start(SCAN_ONCE);

    awaitEvent(Kind.DRAINED, "a");
    assertThat(received).containsOnly("yes", "<commit>");
    assertThat(reported)
        .map(DataLossException::reason)
        .containsExactly(DataLossException.Reason.UNCOMMITTED_TRANSACTION);
  }

  @Test
  void marksARejectedSlotUntilItIsRetried() throws IOException {
    Path slot = orphan("a", committed("rows"));
    status = SCHEMA_MISMATCH;
    server.onConnect(this::answer);
    start(RESCAN);

    awaitEvent(Kind.QUARANTINED, "a");
    assertThat(slot.resolve(".failed")).content().contains("SCHEMA_MISMATCH");
    assertThat(reported).hasSize(1);
    assertThat(reported.get(0).quarantinePath()).contains(slot);

    status = OK;
    assertThat(Journals.retry(slot)).isTrue();
    awaitEvent(Kind.DRAINED, "a");
    assertThat(received).containsExactly("rows", "rows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Journals.retry(root.resolve("a.unreplayable-0")));
  }

  @Test
  void marksASlotWithAPoisonFrame() throws IOException {
    orphan("a", committed("rows"));
    status = WRITE_ERROR;
    server.onConnect(this::answer);

    start(SCAN_ONCE + "poison_min_escalation_window_millis=0;");

    awaitEvent(Kind.QUARANTINED, "a");
    assertThat(received).hasSize(4);
  }

  @Test
  void marksACorruptSlotWhereItIs() throws IOException {
    SlotImage corrupt = imageOf(0, committed("rows")).without("sf-manifest.bin");
    corrupt.writeTo(root.resolve("a"));

    start(SCAN_ONCE);

    awaitEvent(Kind.QUARANTINED, "a");
    assertThat(SlotImage.of(root.resolve("a")).hex()).isEqualTo(corrupt.hex());
  }

  @Test
  void retriesOnlyTheMarkerIfItCannotBeWrittenAndReportsAfterwards() throws IOException {
    orphan("a", committed("rows"));
    status = SCHEMA_MISMATCH;
    server.onConnect(this::answer);
    disk.fail(Operation.WRITE, ".failed");
    start(RESCAN);

    await().until(() -> events.stream().filter(e -> e.kind() == Kind.SCAN_FAILED).count() >= 3);
    assertThat(reported).isEmpty();

    disk.heal();
    awaitEvent(Kind.QUARANTINED, "a");
    assertThat(reported).hasSize(1);
    assertThat(received).hasSize(1);
  }

  @Test
  void givesUpOnAServerWithoutDurableAcks() throws IOException {
    orphan("a", committed("rows"));
    server.onConnect(this::answer);

    start(SCAN_ONCE + "request_durable_ack=on;");

    awaitEvent(Kind.QUARANTINED, "a");
    assertThat(server.requests()).hasSize(16);
    assertThat(events).map(OrphanEvent::kind).contains(Kind.DURABLE_ACK_GIVEN_UP);
    assertThat(received).isEmpty();
  }

  @Test
  void givesUpOnASymbolThatTheServerCannotTake() throws IOException {
    imageOf(1, committed("a", 0, "s".repeat(80)), committed("b", 1)).writeTo(root.resolve("a"));
    server.header("X-QWP-Max-Batch-Size", "64").onConnect(this::answer);

    start(SCAN_ONCE + "catch_up_cap_gap_min_escalation_window_millis=0;");

    awaitEvent(Kind.QUARANTINED, "a");
    assertThat(server.requests()).hasSize(16);
    assertThat(reported.get(0)).hasMessageContaining("a symbol needs");
  }

  @Test
  void waitsForAPrimary() throws IOException {
    orphan("a", committed("rows"));
    server.refuseWith(421, "X-QuestDB-Role", "REPLICA").onConnect(this::answer);
    start(SCAN_ONCE);
    await().until(() -> events.stream().filter(e -> e.kind() == Kind.NO_PRIMARY).count() > 16);

    server.admit();

    awaitEvent(Kind.DRAINED, "a");
  }

  @Test
  void reportsADirectoryThatCannotBeScanned() throws IOException {
    Path file = Files.createFile(root.resolve("file"));
    QwpConfig config = QwpConfig.parse(server.url() + "sf_dir=" + file + ";");

    drainers.add(OrphanDrainer.forSender(config, connector(config), listener));

    awaitEvent(Kind.SCAN_FAILED, "file");
  }

  @Test
  void aPoolDrainsItsOwnSlotsExceptWhileTheyAreClaimed() throws IOException {
    orphan("default-7", committed("pooled"));
    orphan("another", committed("foreign"));
    QwpConfig config = drainConfig(SCAN_ONCE + "max_background_drainers=1;");
    OrphanDrainer drainer = OrphanDrainer.forPool(config, connector(config), listener);
    drainers.add(drainer);
    server.accept().receive();

    drainer.claim("default-7");
    try (Journal borrowed = open(root.resolve("default-7"), SMALL)) {
      append(borrowed, committed("more"));
    }
    server.onConnect(this::answer);
    drainer.release("default-7");

    awaitEvent(Kind.DRAINED, "default-7");
    assertThat(received).containsExactly("pooled", "more");
    assertThat(events).allMatch(event -> event.path().endsWith("default-7"));
  }

  private Path orphan(String name, Frame... frames) throws IOException {
    imageOf(0, frames).writeTo(root.resolve(name));
    return root.resolve(name);
  }

  private QwpConfig drainConfig(String keys) {
    return QwpConfig.parse(
        server.url() + "sf_dir=" + root + ";reconnect_max_backoff_millis=2;" + SMALL + keys);
  }

  private OrphanDrainer start(String keys) {
    QwpConfig config = drainConfig(keys);
    OrphanDrainer drainer =
        OrphanDrainer.start(disk, config, connector(config), listener, name -> true);
    drainers.add(drainer);
    return drainer;
  }

  private static Connector connector(QwpConfig config) {
    return Connector.forIngress(config, ConnectHooks.none());
  }

  private void awaitEvent(Kind kind, String name) {
    await()
        .untilAsserted(
            () -> assertThat(events).anyMatch(e -> e.kind() == kind && e.path().endsWith(name)));
  }

  private void answer(Peer peer) {
    for (long sequence = 0; ; sequence++) {
      received.add(TestFrames.text(Frame.of(peer.receive())));
      ByteWriter reply = new ByteWriter();
      reply.writeByte(status);
      reply.writeLong(sequence);
      reply.writeShort(0);
      peer.send(reply.toByteArray());
    }
  }
}
