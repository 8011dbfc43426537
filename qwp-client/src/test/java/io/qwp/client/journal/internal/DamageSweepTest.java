package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.deferred;
import static io.qwp.client.journal.internal.TestFrames.text;
import static io.qwp.client.journal.internal.TestFrames.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.JournalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Damages a small slot at every offset. It is repaired, or set aside and reported: never misread.
 */
@Tag("small-heap")
class DamageSweepTest extends JournalTestBase {
  private static final List<String> SYMBOLS = List.of("trimmed", "b", "c", "d");
  private static final int DELIVERED = 2;
  private static final int ROLLED_BACK = 2;
  private static final Frame[] FRAMES = {
    committed("0".repeat(70), 0, "trimmed"),
    committed("1", 1, "b"),
    deferred("2", 2, "c"),
    Frame.rollback(),
    committed("4", 3),
    deferred("5".repeat(20), 3),
    deferred("6", 3, "d"),
    committed("7", 4)
  };

  private enum Outcome {
    COMPLETE,
    LOSS_REPORTED,
    QUARANTINED,
    REFUSED
  }

  private final Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
  private SlotImage intact;

  @BeforeEach
  void writeSlot() throws IOException {
    intact = imageOf(DELIVERED, FRAMES);
    assertThat(intact.segments()).as("sealed, active and spare").hasSize(3);
  }

  @Test
  void cutAtEachOffset() throws IOException {
    for (String name : intact.files().keySet()) {
      for (int offset : offsets(name)) {
        check(intact.cut(name, offset), name + " cut at " + offset);
      }
      check(intact.without(name), name + " deleted");
    }
    assertThat(outcomes)
        .containsOnlyKeys(Outcome.COMPLETE, Outcome.LOSS_REPORTED, Outcome.QUARANTINED);
  }

  @Test
  void bitFlippedAtEachOffset() throws IOException {
    for (String name : intact.files().keySet()) {
      for (int offset : offsets(name)) {
        // A segment's header has no checksum, so there each bit is a case of its own.
        boolean unchecked = name.endsWith(".sfa") && offset >= 4 && offset < 10;
        for (int bit : unchecked ? IntStream.range(0, 8).toArray() : new int[] {offset % 8}) {
          check(intact.flip(name, offset, bit), name + " flipped at " + offset + "." + bit);
        }
      }
    }
    assertThat(outcomes).containsOnlyKeys(Outcome.values());
  }

  @Test
  void rangesOverwrittenAtRandom() throws IOException {
    Random random = new Random(1);
    List<String> names = List.copyOf(intact.files().keySet());
    for (int round = 0; round < 200; round++) {
      String name = names.get(random.nextInt(names.size()));
      byte[] contents = intact.file(name).clone();
      int from = random.nextInt(Math.min(contents.length, SEGMENT_BYTES));
      int fill = random.nextInt(3);
      for (int i = Math.min(contents.length, from + 1 + random.nextInt(40)) - 1; i >= from; i--) {
        contents[i] = (byte) (fill == 0 ? 0 : fill == 1 ? 0xFF : random.nextInt());
      }
      check(intact.with(name, contents), name + " overwritten in round " + round);
    }
    assertThat(outcomes).containsKeys(Outcome.COMPLETE, Outcome.QUARANTINED);
  }

  /** Every offset, but of the padding in the two-record files only the edges. */
  private int[] offsets(String name) {
    return IntStream.range(0, intact.file(name).length)
        .filter(i -> intact.file(name).length != 8192 || i % 4096 <= 64 || i % 4096 == 4095)
        .toArray();
  }

  private void check(SlotImage damaged, String damage) throws IOException {
    losses.clear();
    damaged.writeTo(slot());
    try {
      outcomes.merge(outcome(damaged), 1, Integer::sum);
    } catch (AssertionError e) {
      throw new AssertionError(damage + "; reported " + losses, e);
    }
    for (Path directory :
        List.of(slot(), root.resolve("default.unreplayable-0"), root.resolve("default.rejected"))) {
      if (Files.exists(directory)) {
        for (Path file : Slot.list(directory)) {
          Files.delete(file);
        }
        Files.delete(directory);
      }
    }
  }

  private Outcome outcome(SlotImage damaged) throws IOException {
    try (Journal journal = open(SMALL)) {
      Path quarantine = root.resolve("default.unreplayable-0");
      if (Files.exists(quarantine)) {
        assertThat(losses).singleElement().matches(loss -> loss.quarantinePath().isPresent());
        assertThat(SlotImage.of(quarantine).hex()).isEqualTo(damaged.hex());
        assertThat(journal.published()).isEqualTo(-1);
        return Outcome.QUARANTINED;
      }
      if (replaysEverything(journal)) {
        return Outcome.COMPLETE;
      }
      assertThat(losses).isNotEmpty();
      return Outcome.LOSS_REPORTED;
    } catch (JournalException e) {
      assertThat(e.reason()).isEqualTo(JournalException.Reason.UNSUPPORTED_VERSION);
      assertThat(SlotImage.of(slot()).hex()).isEqualTo(damaged.hex());
      return Outcome.REFUSED;
    }
  }

  /** Checks that what is replayed is right: whole transactions, with the symbols they had. */
  private static boolean replaysEverything(Journal journal) {
    assertThat(journal.acknowledged()).isLessThan(DELIVERED);
    Set<Integer> sent = new HashSet<>();
    for (int sequence = (int) journal.acknowledged() + 1;
        sequence <= journal.published();
        sequence++) {
      Frame frame = Objects.requireNonNull(journal.read(sequence));
      if (!text(frame).equals("<commit>")) {
        assertThat(sequence).isNotEqualTo(ROLLED_BACK);
        assertThat(text(frame)).isEqualTo(text(FRAMES[sequence]));
        assertThat(values(journal.symbols()))
            .startsWith(SYMBOLS.subList(0, frame.symbolEnd()).toArray(String[]::new));
        sent.add(sequence);
      }
    }
    List<Integer> lastTransaction = List.of(5, 6, 7);
    assertThat(lastTransaction.stream().filter(sent::contains).count()).isIn(0L, 3L);
    return sent.contains(4) && sent.containsAll(lastTransaction);
  }
}
