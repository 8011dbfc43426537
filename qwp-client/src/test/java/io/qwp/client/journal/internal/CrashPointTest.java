package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.deferred;
import static io.qwp.client.journal.internal.TestFrames.text;
import static io.qwp.client.journal.internal.TestFrames.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.DataLossException.Reason;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Kills the process and cuts the power before every disk operation in the life of a slot. */
class CrashPointTest extends JournalTestBase {
  private static final String WIDE = " ".repeat(30);
  private static final int FIRST_AFTER_RESET = 8;
  private static final List<Frame> FRAMES =
      List.of(
          committed("0" + WIDE, 0, "a"),
          deferred("1" + WIDE, 1, "b"),
          deferred("2" + WIDE, 2),
          committed("3" + WIDE, 2, "c"),
          deferred("4", 3, "d"),
          Frame.rollback(),
          committed("6" + WIDE, 4),
          committed("7" + WIDE, 4),
          committed("8" + WIDE, 0, "e"),
          committed("9" + WIDE, 1));

  /** What had been promised when the crash came. */
  private record Promise(long acknowledged, long accepted) {}

  private record Crash(Map<String, String> contents, Promise promise) {}

  private final Map<Crash, SlotImage> crashes = new LinkedHashMap<>();
  private Promise promise = new Promise(-1, -1);

  @Test
  void everyAcceptedFrameIsReplayedAndNoUnfinishedOne() throws IOException {
    disk.hook((operation, path) -> crash());
    JournalFiles files = openFiles(slot());
    flush(files, 0, 1);
    files.chain().prepareSpare();
    flush(files, 1, 4);
    acknowledge(files, 0);
    flush(files, 4, 5);
    flush(files, 5, 6);
    flush(files, 6, 7);
    acknowledge(files, 5);
    flush(files, 7, 8);
    acknowledge(files, 7);
    files.resetSymbols();
    flush(files, 8, 9);
    flush(files, 9, 10);
    acknowledge(files, 9);
    files.finish();
    disk.heal();

    assertThat(crashes.size()).isGreaterThan(100);
    for (Map.Entry<Crash, SlotImage> crash : crashes.entrySet()) {
      losses.clear();
      try (Journal journal = recover(crash.getValue())) {
        assertThat(lossReasons())
            .as("%s", losses)
            .isSubsetOf(Reason.TORN_RECORD, Reason.UNCOMMITTED_TRANSACTION);
        assertKept(crash.getKey().promise(), journal);
      }
    }
  }

  private static void assertKept(Promise promise, Journal journal) {
    assertThat(journal.acknowledged()).isLessThanOrEqualTo(promise.acknowledged());
    if (promise.accepted() > promise.acknowledged()) {
      assertThat(journal.published()).isGreaterThanOrEqualTo(promise.accepted());
    }
    for (int sequence = (int) journal.acknowledged() + 1;
        sequence <= journal.published();
        sequence++) {
      Frame frame = Objects.requireNonNull(journal.read(sequence));
      boolean rolledBack = sequence == 4 || sequence == 5;
      if (rolledBack || (journal.isAbandoned(sequence) && sequence > promise.accepted())) {
        assertThat(text(frame)).isEqualTo("<commit>");
      } else {
        assertThat(text(frame)).isEqualTo(text(FRAMES.get(sequence)));
        List<String> symbols =
            sequence < FIRST_AFTER_RESET ? List.of("a", "b", "c", "d") : List.of("e");
        assertThat(values(journal.symbols()))
            .startsWith(symbols.subList(0, frame.symbolEnd()).toArray(String[]::new));
        assertThat(frame.isDeferred() && journal.isAbandoned(sequence + 1)).isFalse();
      }
    }
    if (journal.published() > journal.acknowledged()) {
      assertThat(Objects.requireNonNull(journal.read(journal.published())).isDeferred()).isFalse();
    }
  }

  private void flush(JournalFiles files, int from, int to) throws IOException {
    files.append(FRAMES.subList(from, to));
    files.sync();
    promise = new Promise(promise.acknowledged(), to - 1);
    crash();
  }

  private void acknowledge(JournalFiles files, long sequence) throws IOException {
    promise = new Promise(sequence, promise.accepted());
    files.acknowledge(sequence);
    files.writeWatermark();
    files.trim();
  }

  private void crash() throws IOException {
    for (SlotImage image :
        List.of(
            SlotImage.of(slot()),
            disk.afterPowerCut(slot()),
            disk.afterPowerCutWithNames(slot()))) {
      crashes.put(new Crash(image.hex(), promise), image);
    }
  }
}
