package io.qwp.client.journal.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.DataLossException;
import io.qwp.client.error.JournalException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Opens journals on a simulated disk, collects their losses and closes them after the test. */
public abstract class JournalTestBase {
  /** Each segment file is 132 bytes, and holds one frame of 100 or two of 46. */
  public static final String SMALL = "sf_max_segment_bytes=100;";

  static final int SEGMENT_BYTES = 132;

  public final SimulatedDisk disk = new SimulatedDisk();
  final List<DataLossException> losses = new ArrayList<>();
  private final List<Journal> opened = new ArrayList<>();
  private int copies;

  @TempDir public Path root;

  @AfterEach
  void closeJournals() {
    disk.heal();
    opened.forEach(Journal::close);
  }

  QwpConfig config(String keys) {
    return QwpConfig.parse("ws::addr=127.0.0.1;sf_dir=" + root + ";" + keys);
  }

  Path slot() {
    return root.resolve("default");
  }

  Journal open(String keys) {
    return open(slot(), keys);
  }

  public Journal open(Path directory, String keys) {
    Journal journal =
        new JournalOpener(JournalSettings.of(config(keys)), losses::add)
            .openOwn(new Slot(disk, directory));
    opened.add(journal);
    return journal;
  }

  /** The files alone, with no thread to make the order of operations vary. */
  JournalFiles openFiles(Path directory) throws IOException {
    Slot slot = new Slot(disk, directory);
    slot.create();
    return Recovery.open(slot, JournalSettings.of(config(SMALL)), losses::add);
  }

  Path restore(SlotImage image) throws IOException {
    Path directory = root.resolve("copy-" + copies++);
    image.writeTo(directory);
    return directory;
  }

  Journal recover(SlotImage image) throws IOException {
    return open(restore(image), SMALL);
  }

  /** A closed slot with these frames, of which the first {@code acknowledged} were delivered. */
  public SlotImage imageOf(int acknowledged, Frame... frames) throws IOException {
    Path directory = root.resolve("images").resolve("image-" + copies++);
    JournalFiles files = openFiles(directory);
    for (Frame frame : frames) {
      files.append(List.of(frame));
    }
    files.acknowledge(acknowledged - 1);
    files.trim();
    files.chain().prepareSpare();
    files.finish();
    return SlotImage.of(directory);
  }

  List<DataLossException.Reason> lossReasons() {
    return losses.stream().map(DataLossException::reason).toList();
  }

  /** Appends each frame as a flush of its own. */
  public static void append(Journal journal, Frame... frames) {
    for (Frame frame : frames) {
      journal.append(List.of(frame));
    }
  }

  public static ConditionFactory await() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(60));
  }

  static void assertFails(JournalException.Reason reason, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            JournalException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }
}
