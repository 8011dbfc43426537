package io.qwp.client.journal.internal;

import static io.qwp.client.error.DataLossException.Reason.MISSING_FRAMES;
import static io.qwp.client.error.DataLossException.Reason.QUARANTINED;
import static io.qwp.client.error.DataLossException.Reason.TORN_RECORD;
import static io.qwp.client.error.DataLossException.Reason.UNCOMMITTED_TRANSACTION;
import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.deferred;
import static io.qwp.client.journal.internal.TestFrames.filling;
import static io.qwp.client.journal.internal.TestFrames.pending;
import static io.qwp.client.journal.internal.TestFrames.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.error.DataLossException;
import io.qwp.client.error.JournalException;
import io.qwp.client.ingress.FrameStore;
import io.qwp.client.sender.internal.journal.JournalListener;
import io.qwp.client.sender.internal.journal.SenderJournal;
import io.qwp.client.types.QwpType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryTest extends JournalTestBase {
  private static final String FIRST = "sf-0000000000000000.sfa";
  private static final String DICTIONARY = ".symbol-dict";
  private static final String WATERMARK = ".ack-watermark";
  private static final String MANIFEST = "sf-manifest.bin";

  /** Where the second record starts, after one with a text of three letters. */
  private static final int SECOND_RECORD = 24 + 8 + 15;

  @Test
  void erasesATornLastRecordAndReportsItOnce() throws IOException {
    SlotImage image = imageOf(0, committed("one"), committed("two")).without(WATERMARK);
    Path directory = restore(image.flip(FIRST, SECOND_RECORD + 20, 0));

    open(directory, SMALL).close();

    assertThat(pending(open(directory, SMALL))).containsExactly("one");
    assertThat(lossReasons()).containsExactly(TORN_RECORD);
  }

  @Test
  void reportsFramesThatNeverReachedTheDisk() throws IOException {
    SlotImage image = imageOf(0, committed("one"), committed("two"));
    byte[] segment = image.file(FIRST).clone();
    Arrays.fill(segment, SECOND_RECORD, segment.length, (byte) 0);

    assertThat(pending(recover(image.with(FIRST, segment)))).containsExactly("one");

    assertThat(lossReasons()).containsExactly(MISSING_FRAMES);
    assertThat(losses.get(0)).hasMessageContaining("sequences 1 to 1");
  }

  @Test
  void acceptsASegmentCreatedBeforeItsManifest() throws IOException {
    SlotImage image = imageOf(0, committed("one"));
    SlotImage early = image.without(MANIFEST).without(image.segments().get(1)).flip(FIRST, 5, 0);
    Path directory = restore(early);

    assertThat(pending(open(directory, SMALL))).containsExactly("one");

    assertThat(Manifest.read(new Slot(disk, directory))).isEqualTo(new Manifest.Bounds(0, 0));
    assertThat(Files.readAllBytes(directory.resolve(FIRST))[5]).isOne();
    assertThat(losses).isEmpty();
  }

  @Test
  void rebuildsACutCorruptMissingOrStaleDictionaryFromTheFrames() throws IOException {
    SlotImage image = imageOf(0, committed("one", 0, "a"), committed("two", 1, "b"));
    byte[] stale = imageOf(0, committed("other", 0, "x", "y", "z")).file(DICTIONARY);

    for (SlotImage damaged :
        List.of(
            image.cut(DICTIONARY, 16),
            image.flip(DICTIONARY, 0, 0),
            image.without(DICTIONARY),
            image.with(DICTIONARY, stale))) {
      Path directory = restore(damaged);
      assertThat(values(open(directory, SMALL).symbols())).containsExactly("a", "b");
      assertThat(values(SymbolFile.read(new Slot(disk, directory)).symbols()))
          .containsExactly("a", "b");
    }
    assertThat(losses).isEmpty();
  }

  @Test
  void aWatermarkBeyondTheLastFrameHidesNothing() throws IOException {
    Frame frame = committed("old");
    byte[] foreign = imageOf(3, frame, frame, frame, frame).file(WATERMARK);
    Path directory = restore(imageOf(0, committed("one")).with(WATERMARK, foreign));
    try (JournalFiles killed = openFiles(directory)) {
      killed.append(List.of(deferred("two"), deferred("three"), committed("four")));
    }

    assertThat(pending(open(directory, SMALL))).containsExactly("one", "two", "three", "four");
  }

  @Test
  void anEmptyActiveSegmentTakesTheNewSegmentSize() throws IOException {
    openFiles(slot()).close();

    try (Journal journal = open("sf_max_segment_bytes=500;")) {
      append(journal, committed(filling(500)));
    }

    assertThat(pending(open(SMALL))).containsExactly(filling(500));
  }

  @Test
  void aDamagedFrameCostsOnlyItsTransactionWhicheverByteIsHit() throws IOException {
    Frame first = committed("one");
    SlotImage image = imageOf(0, first, committed("two"));

    for (int offset = 0; offset < Segment.RECORD_HEADER_BYTES + first.length(); offset++) {
      losses.clear();
      Journal journal = recover(image.flip(FIRST, Segment.HEADER_BYTES + offset, 0));

      assertThat(pending(journal)).as("damage at %d", offset).containsExactly("<commit>", "two");
      assertThat(lossReasons()).containsExactly(DataLossException.Reason.DAMAGED_FRAME);
    }
  }

  @Test
  void quarantinesRecordsAfterDamageOfUnknownLength() throws IOException {
    SlotImage image = imageOf(0, committed("one"), committed("two"));
    byte[] wiped = image.file(FIRST).clone();
    Arrays.fill(wiped, Segment.HEADER_BYTES, Segment.HEADER_BYTES + 20, (byte) 0);

    assertQuarantined(image.with(FIRST, wiped), "whose length is lost");
  }

  @Test
  void aHoleAmongFramesThatWereNeverSyncedDoesNotHoldBackTheAcceptedOnes() throws IOException {
    try (JournalFiles killed = openFiles(slot())) {
      killed.append(List.of(committed("one"), committed("two")));
      killed.sync();
      killed.append(List.of(committed("ten"), committed("end")));
      killed.writeWatermark();
    }
    SlotImage holed = SlotImage.of(slot()).flip(FIRST, 2 * SECOND_RECORD - 24 + 20, 0);

    assertThat(pending(recover(holed))).containsExactly("one", "two");

    assertThat(lossReasons()).containsExactly(QUARANTINED);
    assertThat(losses.get(0).quarantinePath().orElseThrow()).hasBinaryContent(holed.file(FIRST));
  }

  @Test
  void quarantinesAChainWithAPartMissing() throws IOException {
    Frame wide = committed(filling(100));
    SlotImage image = imageOf(0, wide, wide, wide);

    assertQuarantined(image.without(image.segments().get(0)), "the manifest lists");
    assertQuarantined(image.without(image.segments().get(1)), "frame 1 is due");
    assertQuarantined(image.without(image.segments().get(2)), "the manifest lists");
    assertQuarantined(image.without(MANIFEST), "manifest is missing");
  }

  @Test
  void quarantinesFramesWhoseSymbolsAreGone() throws IOException {
    SlotImage image = imageOf(1, committed("x".repeat(80), 0, "a"), committed("two", 1, "b"));
    byte[] stale = imageOf(0, committed("other", 0, "x", "y")).file(DICTIONARY);

    assertQuarantined(image.without(DICTIONARY), "needs 1 earlier symbols");
    assertQuarantined(image.with(DICTIONARY, stale), "needs 1 earlier symbols");
  }

  @Test
  void aThrowingListenerHearsOfTheQuarantineAndCannotStopTheStart() throws IOException {
    imageOf(0, committed("one")).without(MANIFEST).writeTo(slot());
    Files.createDirectory(root.resolve("default.unreplayable-0"));
    JournalListener throwing =
        new JournalListener() {
          @Override
          public void onDataLoss(DataLossException loss) {
            losses.add(loss);
            throw new IllegalStateException("listener bug");
          }
        };

    try (FrameStore journal = SenderJournal.open(config(SMALL), throwing)) {
      assertThat(journal.append(List.of(committed("fresh")))).isZero();
    }

    assertThat(losses.get(0).quarantinePath()).contains(root.resolve("default.unreplayable-1"));
  }

  @Test
  void theStartFailsWhenNoQuarantineNameIsFree() throws IOException {
    imageOf(0, committed("one")).without(MANIFEST).writeTo(slot());
    for (int n = 0; n < 64; n++) {
      Files.createDirectory(root.resolve("default.unreplayable-" + n));
    }

    assertFails(JournalException.Reason.CORRUPT, "move them away", () -> open(SMALL));
  }

  @Test
  void refusesAnUnknownVersionAndChangesNothing() throws IOException {
    SlotImage image = imageOf(0, committed("one")).flip(FIRST, 4, 1);
    image.writeTo(slot());

    assertFails(JournalException.Reason.UNSUPPORTED_VERSION, "version 3", () -> open(SMALL));

    assertThat(SlotImage.of(slot()).hex()).isEqualTo(image.hex());
  }

  @Test
  void anUncommittedTailIsAbandonedAndLaterFramesWork() throws IOException {
    Journal journal = recover(imageOf(0, committed("one"), deferred("two"), deferred("three")));

    long later = journal.append(List.of(committed("later")));

    assertThat(pending(journal))
        .containsExactly("one", "<commit>", "<commit>", "<commit>", "later");
    assertThat(List.of(0L, 1L, 2L, later))
        .map(journal::isAbandoned)
        .containsExactly(false, true, true, false);
    assertThat(lossReasons()).containsExactly(UNCOMMITTED_TRANSACTION);
    assertThat(losses.get(0)).hasMessageContaining("sequences 1 to 2");
  }

  @Test
  void theRowsOfAnUncommittedTailAreCounted() throws IOException {
    recover(imageOf(0, rows(7, true), rows(1, false), rows(2, true), rows(3, true)));

    assertThat(losses.get(0)).hasMessageContaining("abandoned 5 rows");
  }

  private static Frame rows(int count, boolean deferred) {
    TableBuffer table = new TableBuffer("t", new SymbolInterner());
    for (int row = 0; row < count; row++) {
      table.column("id", QwpType.LONG).appendLong(row);
      table.commitRow();
    }
    return new FrameEncoder().encode(table, 0, deferred);
  }

  @Test
  void anAbandonedTailStaysAbandonedAfterASecondCrash() throws IOException {
    Path directory = restore(imageOf(0, deferred("unfinished")));
    try (JournalFiles killed = openFiles(directory)) {
      killed.append(List.of(committed("later")));
    }

    Journal third = recover(SlotImage.of(directory).without(WATERMARK));

    assertThat(pending(third)).containsExactly("<commit>", "<commit>", "later");
    assertThat(lossReasons()).containsExactly(UNCOMMITTED_TRANSACTION);
  }

  @Test
  void aRolledBackTransactionIsNotSentButItsSymbolsAreKept() throws IOException {
    SlotImage image = imageOf(0, deferred("no", 0, "a"), Frame.rollback(), committed("yes", 1));

    Journal journal = recover(image.without(DICTIONARY));

    assertThat(pending(journal)).containsExactly("<commit>", "<commit>", "yes");
    assertThat(values(journal.symbols())).containsExactly("a");
    assertThat(losses).isEmpty();
  }

  private void assertQuarantined(SlotImage image, String cause) throws IOException {
    losses.clear();
    Path directory = restore(image);

    assertThat(pending(open(directory, SMALL))).isEmpty();

    Path quarantine = root.resolve(directory.getFileName() + ".unreplayable-0");
    assertThat(lossReasons()).containsExactly(QUARANTINED);
    assertThat(losses.get(0).slot()).isEqualTo(directory);
    assertThat(losses.get(0).quarantinePath()).contains(quarantine);
    assertThat(losses.get(0)).cause().hasMessageContaining(cause);
    assertThat(quarantine.resolve(".failed")).content().contains(cause);
    assertThat(SlotImage.of(quarantine).hex()).isEqualTo(image.hex());
  }
}
