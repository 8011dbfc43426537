package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.pending;
import static io.qwp.client.journal.internal.TestFrames.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.ingress.IngressSession;
import io.qwp.client.ingress.Notifier;
import io.qwp.client.ingress.ProgressEvent;
import io.qwp.client.journal.internal.SimulatedDisk.Operation;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class DurabilityTest extends JournalTestBase {
  private static final String ROOMY = "sf_max_segment_bytes=4k;";

  @Test
  void byDefaultAcceptedFramesSurviveAPowerCut() throws IOException {
    Journal journal = open(ROOMY);
    append(journal, committed("one", 0, "x"), committed("two", 1));

    journal.sync();

    assertThat(journal.accepted()).isOne();
    Journal next = recover(disk.afterPowerCut(slot()));
    assertThat(pending(next)).containsExactly("one", "two");
    assertThat(values(next.symbols())).containsExactly("x");
  }

  @Test
  void framesAppendedDuringASyncShareTheNextOneAndAreNotAcceptedBefore() {
    Journal journal = open(ROOMY);
    CompletableFuture<Void> syncing = new CompletableFuture<>();
    CompletableFuture<Void> proceed = new CompletableFuture<>();
    disk.hook(
        (operation, path) -> {
          if (operation == Operation.SYNC && path.toString().endsWith(".sfa")) {
            syncing.complete(null);
            proceed.join();
          }
        });
    append(journal, committed("first"));
    syncing.join();

    for (int i = 0; i < 100; i++) {
      append(journal, committed("more"));
    }
    long acceptedMeanwhile = journal.accepted();
    proceed.complete(null);

    assertThat(acceptedMeanwhile).isEqualTo(-1);
    await().until(() -> journal.accepted() == 100);
    assertThat(journal.journalMetrics().syncs()).isEqualTo(2);
  }

  @Test
  void aProgressListenerHearsOnlyOfFramesThatAreSynced() {
    QwpConfig config = config("initial_connect_retry=async;close_flush_timeout_millis=0;");
    List<ProgressEvent> heard = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> proceed = new CompletableFuture<>();
    try (IngressSession session =
        new IngressSession(
            config,
            open(ROOMY),
            () -> {
              throw new ConnectFailedException(
                  ConnectFailedException.Reason.UNREACHABLE, true, "down", null);
            },
            new Notifier(config, heard::add, null, null))) {
      disk.hook(
          (operation, path) -> {
            if (operation == Operation.SYNC) {
              proceed.join();
            }
          });
      session.append(List.of(committed("one")));
      session.append(List.of(committed("two")));
      proceed.complete(null);
      session.sync();

      await().until(() -> !heard.isEmpty());
      assertThat(heard).containsExactly(new ProgressEvent(ProgressEvent.Kind.PUBLISHED, 1));
    }
  }

  @Test
  void periodicSyncsOnItsTimer() throws IOException {
    Journal journal = open(ROOMY + "sf_durability=periodic;sf_sync_interval_millis=10;");

    append(journal, committed("one"));

    await().until(() -> journal.journalMetrics().syncs() == 1);
    assertThat(pending(recover(disk.afterPowerCut(slot())))).containsExactly("one");
  }

  @Test
  void periodicAcceptsAtOnceAndSyncsAtClose() throws IOException {
    Journal journal = open(ROOMY + "sf_durability=periodic;sf_sync_interval_millis=3600000;");
    append(journal, committed("one"));
    journal.sync();

    assertThat(journal.accepted()).isZero();
    assertThat(pending(recover(disk.afterPowerCut(slot())))).isEmpty();
    journal.close();
    assertThat(pending(recover(disk.afterPowerCut(slot())))).containsExactly("one");
  }

  @Test
  void memoryNeverSyncsFrames() throws IOException {
    Journal journal = open(ROOMY + "sf_durability=memory;");
    append(journal, committed("one"));
    journal.sync();
    journal.close();

    assertThat(journal.journalMetrics().syncs()).isZero();
    assertThat(pending(recover(SlotImage.of(slot())))).containsExactly("one");
  }
}
