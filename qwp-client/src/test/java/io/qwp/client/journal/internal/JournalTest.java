package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.deferred;
import static io.qwp.client.journal.internal.TestFrames.filling;
import static io.qwp.client.journal.internal.TestFrames.pending;
import static io.qwp.client.journal.internal.TestFrames.text;
import static io.qwp.client.journal.internal.TestFrames.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.JournalException.Reason;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.ingress.FrameStore;
import io.qwp.client.journal.internal.SimulatedDisk.Operation;
import io.qwp.client.sender.internal.journal.JournalListener;
import io.qwp.client.sender.internal.journal.SenderJournal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class JournalTest extends JournalTestBase {
  @Test
  void theNextOwnerGetsWhatWasNotAcknowledged() {
    try (FrameStore first = SenderJournal.open(config("sender_id=a;"), new JournalListener() {})) {
      assertThat(first.append(List.of(committed("one", 0, "x")))).isZero();
      assertThat(first.append(List.of(deferred("two", 1, "y"), committed("three", 2))))
          .isEqualTo(2);
      first.acknowledge(0);
    }

    Journal next = open(root.resolve("a"), "");

    assertThat(pending(next)).containsExactly("two", "three");
    assertThat(values(next.symbols())).containsExactly("x", "y");
    assertThat(next.append(List.of(committed("four", 2)))).isEqualTo(3);
    assertThat(losses).isEmpty();
  }

  @Test
  void readsInAnyOrderAcrossSegments() {
    Journal journal = open(SMALL);
    for (int i = 0; i < 20; i++) {
      append(journal, committed("frame " + i));
    }

    for (int i : new int[] {0, 1, 1, 19, 7, 6, 0, 18}) {
      assertThat(text(Objects.requireNonNull(journal.read(i)))).isEqualTo("frame " + i);
    }
    assertThat(journal.read(20)).isNull();
  }

  @Test
  void aFullyAcknowledgedCloseLeavesOnlyTheLockFiles() throws IOException {
    try (Journal journal = open(SMALL)) {
      append(journal, committed("one", 0, "x"), committed(filling(100)), committed(filling(100)));
      journal.acknowledge(2);
    }

    assertThat(slot().toFile().list()).containsExactlyInAnyOrder(".lock", ".lock.pid");
    Journal next = open(SMALL);
    assertThat(next.symbols().size()).isZero();
    assertThat(next.published()).isEqualTo(-1);
  }

  @Test
  void aDaemonPreparesTheNextSegmentAndDeletesOnlyFullyAcknowledgedOnes() {
    Journal journal = open(SMALL);
    Set<Thread> deleters = ConcurrentHashMap.newKeySet();
    disk.hook(
        (operation, path) -> {
          if (operation == Operation.DELETE) {
            deleters.add(Thread.currentThread());
          }
        });
    for (int i = 0; i < 60; i++) {
      append(journal, committed(filling(46)));
    }
    await().until(() -> new Slot(disk, slot()).segments().size() == 31);

    journal.acknowledge(54);

    await().until(() -> new Slot(disk, slot()).segments().size() == 4);
    await().until(() -> journal.journalMetrics().segments() == 3);
    assertThat(pending(journal)).hasSize(5);
    assertThat(deleters).singleElement().matches(Thread::isDaemon);
    journal.close();
    await().until(() -> deleters.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void resettingTheSymbolsForgetsThemAndTheFramesThatUsedThem() throws IOException {
    try (Journal journal = open(SMALL)) {
      append(journal, committed("old", 0, "a", "b"));
      journal.acknowledge(0);
      journal.resetSymbols();
      append(journal, committed("new", 0, "c"));
    }

    Journal next = recover(SlotImage.of(slot()).without(".ack-watermark"));

    assertThat(next.acknowledged()).isZero();
    assertThat(pending(next)).containsExactly("new");
    assertThat(values(next.symbols())).containsExactly("c");
  }

  @Test
  void aBatchWithAGapInItsSymbolsLeavesNothingBehind() {
    Journal journal = open(SMALL);

    assertThatThrownBy(() -> journal.append(List.of(deferred("a", 0, "x"), committed("b", 5))))
        .isInstanceOf(ProtocolException.class);

    assertThat(journal.published()).isEqualTo(-1);
    assertThat(journal.symbols().size()).isZero();
  }

  @Test
  void aFrameDamagedWhileItWaitsIsNeverSent() throws IOException {
    Journal journal = open(SMALL + "sf_max_total_bytes=132;");
    append(journal, committed("one"));
    SlotImage image = SlotImage.of(slot());
    String segment = image.segments().get(0);
    Files.write(slot().resolve(segment), image.flip(segment, 45, 0).file(segment));

    assertFails(Reason.CORRUPT, "frame 0", () -> journal.read(0));
  }

  @Test
  void quarantineKeepsUndeliverableFramesAndFreesTheName() throws IOException {
    Journal journal = open(SMALL);
    append(journal, committed("poison"));

    Path quarantine = journal.quarantine("rejected 4 times").orElseThrow();

    assertThat(quarantine).hasFileName("default.unreplayable-0");
    assertThat(quarantine.resolve(".failed")).hasContent("rejected 4 times");
    assertThat(pending(recover(SlotImage.of(quarantine)))).containsExactly("poison");
    assertThat(pending(open(SMALL))).isEmpty();
  }

  @Test
  void anInterruptedThreadStillWritesAndCloses() {
    Thread.currentThread().interrupt();
    try (FrameStore journal = SenderJournal.open(config(SMALL), new JournalListener() {})) {
      journal.append(List.of(deferred(filling(100)), committed(filling(100))));
      journal.sync();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThat(pending(open(SMALL))).hasSize(2);
  }

  @Test
  void aClosedJournalRefusesFrames() {
    Journal journal = open(SMALL);
    journal.close();

    assertFails(Reason.CLOSED, "is closed", () -> append(journal, committed("late")));
  }
}
