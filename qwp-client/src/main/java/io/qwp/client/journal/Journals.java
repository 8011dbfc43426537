package io.qwp.client.journal;

import io.qwp.client.error.JournalException;
import io.qwp.client.internal.Internal;
import io.qwp.client.journal.internal.Disk;
import io.qwp.client.journal.internal.RejectedFiles;
import io.qwp.client.journal.internal.Slot;
import io.qwp.client.types.UndeliveredRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens and inspects the journals under an {@code sf_dir}. */
public final class Journals {
  private static final Logger LOG = LoggerFactory.getLogger(Journals.class);

  private Journals() {}

  /**
   * Lists the slots that have segments and are neither failed nor quarantined. It takes no lock, so
   * the slots of running senders are among them.
   */
  public static List<Path> listSlots(Path sfDir) {
    return listSlots(sfDir, (slot, e) -> LOG.warn("Cannot look into {}: {}", slot, e.toString()));
  }

  /**
   * Lists the slots, and reports each unreadable directory, such as a volume's {@code lost+found},
   * without failing.
   */
  @Internal
  public static List<Path> listSlots(Path sfDir, BiConsumer<Path, IOException> unreadable) {
    Slot root = new Slot(new Disk(), sfDir);
    List<Path> children;
    try {
      children = Files.exists(sfDir) ? Slot.list(root.directory()) : List.of();
    } catch (IOException e) {
      throw root.diskFailure("scan", e);
    }
    List<Path> slots = new ArrayList<>();
    for (Path child : children) {
      try {
        if (new Slot(root.disk(), child).isAdoptable()) {
          slots.add(child);
        }
      } catch (IOException e) {
        unreadable.accept(child, e);
      }
    }
    return slots;
  }

  /**
   * Lets drainers try a slot again after one gave up on it.
   *
   * @return whether the slot was marked as failed
   * @throws IllegalArgumentException for a quarantined directory, which no drainer adopts
   */
  public static boolean retry(Path slotDirectory) {
    Slot slot = new Slot(new Disk(), slotDirectory);
    if (slot.isQuarantine()) {
      throw new IllegalArgumentException(
          slotDirectory + " is quarantined; first rename it to an unused sender_id");
    }
    try {
      return Files.deleteIfExists(slot.failedMarker());
    } catch (IOException e) {
      throw slot.diskFailure("write to", e);
    }
  }

  /**
   * Lists the files of rows that were set aside under an {@code sf_dir} or by one slot, oldest
   * first for each slot. They are complete, and may be read and deleted while senders run.
   */
  public static List<Path> listRejected(Path sfDir) {
    try {
      return RejectedFiles.list(sfDir);
    } catch (IOException e) {
      throw new Slot(new Disk(), sfDir).diskFailure("scan", e);
    }
  }

  /**
   * Reads the rows of one such file, or of all in or under a directory. Each has its reason, and
   * {@code QwpSender.resend} writes it again.
   *
   * @throws JournalException if the path is missing, or a file is damaged
   */
  public static List<UndeliveredRow> readRejected(Path path) {
    List<UndeliveredRow> rows = new ArrayList<>();
    try {
      for (Path file : Files.isDirectory(path) ? RejectedFiles.list(path) : List.of(path)) {
        rows.addAll(RejectedFiles.read(file));
      }
    } catch (IOException e) {
      throw new Slot(new Disk(), path).diskFailure("read", e);
    }
    return rows;
  }
}
