package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static io.qwp.client.journal.internal.TestFrames.pending;
import static io.qwp.client.journal.internal.TestFrames.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bytes on the disk, against files that QuestDB's Java client wrote. */
class LayoutTest extends JournalTestBase {
  @ParameterizedTest
  @CsvSource({
    "java-two-frame.sfa, 42=one 43=two-two, 50, CLEAN",
    "java-two-frame-torn-tail.sfa, 42=one, 35, TORN"
  })
  void readsSegmentsOfTheJavaClient(String name, String frames, int end, SegmentReader.Tail tail)
      throws IOException {
    Path file = Files.write(root.resolve("sf-initial.sfa"), fixture(name));
    Segment segment = Objects.requireNonNull(Segment.read(new Slot(disk, root), file));

    try (SegmentReader reader = new SegmentReader(disk, segment)) {
      List<String> read = new ArrayList<>();
      while (reader.next()) {
        read.add(
            (reader.sequence() - 1)
                + "="
                + new String(reader.payload(), 0, reader.length(), UTF_8));
      }
      assertThat(String.join(" ", read)).isEqualTo(frames);
      assertThat(reader.position()).isEqualTo(end);
      assertThat(reader.tail()).isEqualTo(tail);
    }
  }

  @Test
  void writesTheSameSegmentAsTheJavaClient() throws IOException {
    Segment segment = new Segment(root.resolve("sf-initial.sfa"), 42, 64, false);
    Files.write(segment.path(), segment.header(1234567890123L));
    try (SegmentWriter writer = new SegmentWriter(disk, segment, Segment.HEADER_BYTES)) {
      writer.eraseFrom(Segment.HEADER_BYTES);
      writer.append("one".getBytes(UTF_8), 0, 3);
      writer.append("two-two".getBytes(UTF_8), 0, 7);
    }

    assertThat(segment.path()).hasBinaryContent(fixture("java-two-frame.sfa"));
  }

  @ParameterizedTest
  @CsvSource({
    "java-two-chunk.symbol-dict, one two three, 34",
    "java-two-chunk-torn-tail.symbol-dict, one, 18"
  })
  void readsDictionariesOfTheJavaClient(String name, String symbols, int validBytes)
      throws IOException {
    Slot slot = new Slot(disk, root);
    Files.write(slot.dictionary(), fixture(name));

    SymbolFile.Contents contents = SymbolFile.read(slot);

    assertThat(String.join(" ", values(contents.symbols()))).isEqualTo(symbols);
    assertThat(contents.size()).isEqualTo(validBytes);
  }

  @Test
  void writesTheSameDictionaryAsTheJavaClient() throws IOException {
    append(open(SMALL), committed("a", 0, "one"), committed("b", 1, "two", "three"));

    assertThat(slot().resolve(".symbol-dict"))
        .hasBinaryContent(fixture("java-two-chunk.symbol-dict"));
  }

  @Test
  void replaysASlotLaidOutByTheJavaClient() throws IOException {
    byte[] header = fixture("java-two-frame.sfa");
    Segment segment = new Segment(root.resolve("sf-initial.sfa"), 42, 128, false);
    Files.write(segment.path(), header);
    try (SegmentWriter writer = new SegmentWriter(disk, segment, Segment.HEADER_BYTES)) {
      writer.eraseFrom(Segment.HEADER_BYTES);
      Frame frame = committed("rows", 3, "four");
      writer.append(frame.array(), 0, frame.length());
    }

    Journal journal =
        recover(
            new SlotImage(
                Map.of(
                    "sf-initial.sfa", Files.readAllBytes(segment.path()),
                    ".symbol-dict", fixture("java-two-chunk.symbol-dict"))));

    assertThat(journal.acknowledged()).isEqualTo(41);
    assertThat(pending(journal)).containsExactly("rows");
    SymbolList symbols = journal.symbols();
    assertThat(values(symbols)).containsExactly("one", "two", "three", "four");
    assertThat(losses).isEmpty();
  }

  @Test
  void manifestAndWatermarkHaveTheKnownChecksums() throws IOException {
    open(SMALL);
    Slot other = new Slot(disk, root);
    try (Watermark watermark = new Watermark(other)) {
      watermark.write(new Watermark.Progress(42, 0));
    }

    assertFirstRecord(slot().resolve("sf-manifest.bin"), "SFM1", 0xcba82730);
    assertFirstRecord(other.watermark(), "AKW1", 0x7e5081ba);
  }

  private static void assertFirstRecord(Path file, String magic, int crc) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    assertThat(bytes).hasSize(8192);
    assertThat(new String(bytes, 4096, 4, UTF_8)).isEqualTo(magic);
    assertThat(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(4096 + 60))
        .isEqualTo(crc);
  }

  private static byte[] fixture(String name) throws IOException {
    String shared = System.getProperty("qwp.shared.dir");
    assumeTrue(shared != null, "qwp.shared.dir is not set");
    String hex = Files.readString(Path.of(shared, "vectors", "java-journal", name + ".hex"));
    return HexFormat.of().parseHex(hex.replaceAll("\\s", ""));
  }
}
