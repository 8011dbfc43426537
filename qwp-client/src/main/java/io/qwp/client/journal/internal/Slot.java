package io.qwp.client.journal.internal;

import io.qwp.client.error.JournalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The directory of one journal, and the names of the files in and beside it. */
public record Slot(Disk disk, Path directory) {
  private static final String QUARANTINE_INFIX = ".unreplayable-";
  private static final int MAX_QUARANTINES = 64;
  private static final Pattern NUMBERED_SEGMENT = Pattern.compile("sf-([0-9a-f]{16})\\.sfa.*");

  public Slot {
    directory = directory.toAbsolutePath().normalize();
  }

  public String name() {
    return directory.getFileName().toString();
  }

  Path root() {
    return directory.resolve("..").normalize();
  }

  Path manifest() {
    return directory.resolve("sf-manifest.bin");
  }

  Path watermark() {
    return directory.resolve(".ack-watermark");
  }

  Path dictionary() {
    return directory.resolve(".symbol-dict");
  }

  public Path failedMarker() {
    return directory.resolve(".failed");
  }

  /**
   * The temporary file in which a segment is prepared, so that no client ever sees a segment
   * without a header.
   */
  Path unfinishedSegment() {
    return directory.resolve("sf-spare.tmp");
  }

  Path segment(long number) {
    return directory.resolve("sf-%016x.sfa".formatted(number));
  }

  List<Path> segments() throws IOException {
    return list(directory).stream().filter(file -> file.toString().endsWith(".sfa")).toList();
  }

  /** One above the highest number in a segment's name, files set aside included. */
  long nextSegmentNumber() throws IOException {
    return list(directory).stream()
        .map(file -> NUMBERED_SEGMENT.matcher(file.getFileName().toString()))
        .filter(Matcher::matches)
        .mapToLong(name -> Long.parseUnsignedLong(name.group(1), 16) + 1)
        .max()
        .orElse(0);
  }

  /** Whether a drainer may adopt this slot, if nobody holds its lock. */
  public boolean isAdoptable() throws IOException {
    return Files.isDirectory(directory)
        && !isQuarantine()
        && !Files.exists(failedMarker())
        && !segments().isEmpty();
  }

  public boolean isQuarantine() {
    return name().contains(QUARANTINE_INFIX);
  }

  /** Creates the directory and any missing parent, durably. */
  void create() throws IOException {
    Path existing = directory;
    while (!Files.exists(existing)) {
      existing = existing.resolve("..").normalize();
    }
    Files.createDirectories(directory);
    for (Path made = directory; !made.equals(existing); ) {
      made = made.resolve("..").normalize();
      disk.syncDirectory(made);
    }
  }

  void sync() throws IOException {
    disk.syncDirectory(directory);
  }

  /** Removes a journal that holds nothing to deliver, given that its segments are gone. */
  void deleteMetadata() throws IOException {
    sync();
    for (Path file : List.of(watermark(), dictionary(), manifest(), unfinishedSegment())) {
      disk.delete(file);
    }
    sync();
  }

  public void markFailed(String reason) throws IOException {
    try (DiskFile marker = disk.open(failedMarker())) {
      marker.resize(0);
      marker.write(0, (reason + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      // Even an empty marker would make drainers skip the slot, although its failure was never
      // reported.
      disk.delete(failedMarker());
      throw e;
    }
  }

  /** Renames the slot, whose name lock the caller holds, and returns its new place. */
  Path quarantine(String reason) throws IOException {
    for (int n = 0; n < MAX_QUARANTINES; n++) {
      Path target = directory.resolveSibling(name() + QUARANTINE_INFIX + n);
      if (!Files.exists(target)) {
        // The marker is written first. If the rename then fails, the next start still finds the
        // slot and reports it.
        markFailed(reason);
        disk.move(directory, target);
        return target;
      }
    }
    throw corrupt(
        "it cannot be set aside, as %d directories named %s%sN exist; move them away"
            .formatted(MAX_QUARANTINES, name(), QUARANTINE_INFIX));
  }

  JournalException corrupt(String detail) {
    return failure(JournalException.Reason.CORRUPT, "is damaged: " + detail);
  }

  JournalException failure(JournalException.Reason reason, String predicate) {
    return new JournalException(reason, "journal " + directory + " " + predicate);
  }

  public JournalException diskFailure(String action, Exception cause) {
    return new JournalException(
        JournalException.Reason.DISK,
        "cannot %s journal %s: %s".formatted(action, directory, cause),
        cause);
  }

  /** An unused name under which to keep a damaged file. */
  static Path asidePath(Path file) {
    Path aside = file.resolveSibling(file.getFileName() + ".corrupt");
    return Files.exists(aside) ? asidePath(aside) : aside;
  }

  public static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
