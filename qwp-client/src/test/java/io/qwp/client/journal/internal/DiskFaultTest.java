package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.deferred;
import static io.qwp.client.journal.internal.TestFrames.filling;
import static io.qwp.client.journal.internal.TestFrames.pending;
import static io.qwp.client.journal.internal.TestFrames.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchIOException;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.JournalException;
import io.qwp.client.error.JournalException.Reason;
import io.qwp.client.journal.internal.SimulatedDisk.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskFaultTest extends JournalTestBase {
  private static final String IMPATIENT = SMALL + "sf_append_deadline_millis=20;";

  @Test
  void aPassingFaultIsRetried() {
    Journal journal = open(SMALL);
    AtomicInteger failuresLeft = new AtomicInteger(3);
    disk.hook(
        (operation, path) -> {
          if (operation == Operation.WRITE
              && path.endsWith(".symbol-dict")
              && failuresLeft.getAndDecrement() > 0) {
            throw new IOException("Read-only file system");
          }
        });

    append(journal, committed("one", 0, "x"));

    journal.close();
    Journal next = open(SMALL);
    assertThat(pending(next)).containsExactly("one");
    assertThat(values(next.symbols())).containsExactly("x");
  }

  @Test
  void aLastingFaultFailsTheAppendWhichCanBeRepeated() {
    Journal journal = open(IMPATIENT);
    disk.fail(Operation.WRITE, ".sfa");

    assertThatThrownBy(() -> append(journal, committed("one", 0, "x")))
        .hasMessageContaining("No space left")
        .isInstanceOfSatisfying(JournalException.class, e -> assertThat(e.isRetryable()).isTrue());

    disk.heal();
    append(journal, committed("two", 0, "y"));
    assertThat(pending(journal)).containsExactly("two");
  }

  /** A longer fault also fails the attempt to undo the batch. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 1000})
  void aBatchThatFailsAtAnyPointLeavesNothingBehind(int faultLength) throws IOException {
    List<Frame> batch = List.of(deferred("a", 1, "y"), deferred(filling(100)), committed("c", 2));
    for (int start = 0; ; start++) {
      Path directory = root.resolve("fault-" + start);
      JournalFiles files = openFiles(directory);
      files.append(List.of(committed("before", 0, "x")));
      AtomicInteger untilFault = new AtomicInteger(start);
      disk.hook(
          (operation, path) -> {
            int left = untilFault.getAndDecrement();
            if (left <= 0 && left > -faultLength) {
              throw new IOException("Input/output error");
            }
          });
      IOException failure = catchIOException(() -> files.append(batch));
      disk.heal();
      if (failure == null) {
        files.close();
        assertThat(start).isGreaterThan(20);
        return;
      }

      files.append(List.of(committed("after", 1, "z")));
      files.close();

      try (Journal next = open(directory, SMALL)) {
        assertThat(pending(next)).containsExactly("before", "after");
        assertThat(values(next.symbols())).containsExactly("x", "z");
        assertThat(losses).isEmpty();
      }
    }
  }

  @Test
  void aBackgroundFaultIsRaisedByTheNextAppendAndClearedBySuccess() {
    Journal journal = open(IMPATIENT + "sf_durability=periodic;sf_sync_interval_millis=1;");
    disk.fail(Operation.SYNC, ".sfa");
    append(journal, committed("one"));
    await().until(() -> journal.journalMetrics().syncFailures() >= 2);

    assertFails(Reason.DISK, "No space left", () -> append(journal, committed("two")));

    disk.heal();
    await()
        .ignoreException(JournalException.class)
        .until(() -> journal.append(List.of(committed("three"))) == 1);
    assertThat(pending(journal)).containsExactly("one", "three");
  }

  @Test
  void aFailedSyncAcceptsNothingAndWritesTheFramesAgain() {
    Journal journal = open(IMPATIENT);
    disk.fail(Operation.SYNC, ".sfa");
    append(journal, committed("one"));

    assertFails(Reason.DISK, "cannot sync", journal::sync);
    assertThat(journal.accepted()).isEqualTo(-1);

    AtomicInteger writes = new AtomicInteger();
    disk.hook(
        (operation, path) -> {
          if (path.toString().endsWith(".sfa") && operation == Operation.WRITE) {
            writes.incrementAndGet();
          } else if (operation == Operation.SYNC && writes.get() == 0) {
            throw new IOException("the pages were not written again");
          }
        });
    await().until(() -> journal.accepted() == 0);
  }

  @Test
  void anAcknowledgementThatCannotBeRecordedDeletesNothingAndCausesAReplay() throws IOException {
    Journal journal = open(SMALL + "sf_durability=memory;");
    append(journal, committed(filling(100)), committed(filling(100)));
    disk.fail(Operation.WRITE, ".ack-watermark");

    journal.acknowledge(0);

    assertThat(pending(journal)).hasSize(1);
    assertFails(Reason.DISK, "cannot close", journal::close);
    disk.heal();
    assertThat(pending(open(SMALL))).hasSize(2);
  }

  @Test
  void aLostLockIsTerminal() throws IOException {
    Journal journal = open(SMALL);
    Files.delete(slot().resolve(".lock"));

    assertFails(Reason.LOCK_LOST, ".lock", () -> append(journal, committed("one")));
  }

  @Test
  void aFaultWhileOpeningMovesNothingAndFreesTheSlot() throws IOException {
    imageOf(0, committed("one")).writeTo(slot());
    disk.fail(Operation.OPEN, ".sfa");

    assertFails(Reason.DISK, "cannot open", () -> open(SMALL));

    disk.heal();
    assertThat(pending(open(SMALL))).containsExactly("one");
    assertThat(losses).isEmpty();
  }
}
