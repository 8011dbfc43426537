package io.qwp.client.journal.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Checks every record of a slot's segment files, and separates the live chain of segments from
 * leftover files. It changes nothing, and throws if the chain has a gap.
 */
final class SegmentSurvey {
  /**
   * A segment as far as it can be read.
   *
   * @param end the sequence number after its last frame
   * @param position the offset after its last frame
   */
  record Scan(Segment segment, long end, long position, SegmentReader.Tail tail) {
    long base() {
      return segment.base();
    }

    boolean isEmpty() {
      return end == base();
    }

    boolean torn() {
      return tail != SegmentReader.Tail.CLEAN;
    }
  }

  private final Slot slot;
  private final long accepted;
  private final List<Scan> chain = new ArrayList<>();
  private final List<Scan> empty = new ArrayList<>();
  private final Set<Long> listedBases = new HashSet<>();
  private final List<Path> trimmed = new ArrayList<>();
  private final List<Path> unreadable = new ArrayList<>();

  /**
   * Surveys the slot, showing the chain's frames to {@code analysis}.
   *
   * @param accepted the last frame recorded as accepted, or -1 if that is not known
   */
  SegmentSurvey(Slot slot, long accepted, FrameAnalysis analysis) throws IOException {
    this.slot = slot;
    this.accepted = accepted;
    List<Segment> segments = readHeaders();
    Manifest.Bounds bounds = Manifest.read(slot);
    if (bounds == null && segments.stream().anyMatch(Segment::needsManifest)) {
      throw slot.corrupt("its manifest is missing or unreadable");
    }
    // A spare segment also has a base sequence, but the manifest does not list it.
    segments.stream()
        .filter(segment -> bounds != null && segment.base() <= bounds.active())
        .forEach(segment -> listedBases.add(segment.base()));
    for (Segment segment : segments) {
      scan(segment, bounds == null ? 0 : bounds.head(), analysis);
    }
    if (bounds != null) {
      checkAgainst(bounds);
    }
    for (int i = 1; i < chain.size(); i++) {
      if (chain.get(i).base() != chain.get(i - 1).end()) {
        throw slot.corrupt(
            "%s starts at frame %d, where frame %d is due"
                .formatted(
                    chain.get(i).segment().name(), chain.get(i).base(), chain.get(i - 1).end()));
      }
    }
  }

  /** The segments to keep, oldest first; none if the slot holds no journal. */
  List<Scan> chain() {
    return chain;
  }

  /** Spares, and segments that a trim did not get to delete. */
  List<Path> superfluous() {
    List<Path> paths = new ArrayList<>(trimmed);
    empty.stream().filter(scan -> !scan.torn()).forEach(scan -> paths.add(scan.segment().path()));
    return paths;
  }

  /** Files outside the chain whose contents cannot be read. */
  List<Path> damaged() {
    List<Path> paths = new ArrayList<>(unreadable);
    empty.stream().filter(Scan::torn).forEach(scan -> paths.add(scan.segment().path()));
    return paths;
  }

  private List<Segment> readHeaders() throws IOException {
    List<Segment> segments = new ArrayList<>();
    for (Path path : slot.segments()) {
      Segment segment = Segment.read(slot, path);
      if (segment == null) {
        unreadable.add(path);
      } else {
        segments.add(segment);
      }
    }
    segments.sort(Comparator.comparingLong(Segment::base));
    return segments;
  }

  private void scan(Segment segment, long head, FrameAnalysis analysis) throws IOException {
    boolean live = segment.base() >= head;
    try (SegmentReader reader = new SegmentReader(slot.disk(), segment)) {
      if (!live) {
        while (reader.next()) {
          // Only the sequence after its last frame matters.
        }
        if (reader.sequence() > head) {
          throw slot.corrupt(segment.name() + " overlaps the oldest segment");
        }
        trimmed.add(segment.path());
        return;
      }
      Scan scan = readLive(reader, analysis);
      (scan.isEmpty() ? empty : chain).add(scan);
    }
  }

  /** Reads to the segment's end, past each damaged record that is provably just one frame. */
  private Scan readLive(SegmentReader reader, FrameAnalysis analysis) throws IOException {
    Segment segment = reader.segment();
    while (true) {
      while (reader.next()) {
        analysis.accept(reader.sequence() - 1, reader.payload(), reader.length());
      }
      long sequence = reader.sequence();
      SegmentReader.Tail tail = reader.tail();
      if (tail == SegmentReader.Tail.TORN && listedBases.contains(sequence + 1)) {
        // The next segment's base proves that only this one's last frame is missing.
        analysis.acceptDamaged(sequence, reader.damagedRecord().ending());
        return new Scan(segment, sequence + 1, segment.size(), SegmentReader.Tail.CLEAN);
      }
      // Frames that are synced together reach the disk in any order, so a power cut can leave a
      // gap among them. The accepted frames before the gap must still be delivered.
      boolean unsynced = accepted >= 0 && sequence > accepted;
      if (tail != SegmentReader.Tail.MORE_RECORDS || unsynced) {
        return new Scan(segment, sequence, reader.position(), tail);
      }
      DamagedRecord damaged = reader.damagedRecord();
      if (!reader.skip(damaged)) {
        throw slot.corrupt(
            "%s has further records after a bad one at offset %d, whose length is lost"
                .formatted(segment.name(), reader.position()));
      }
      analysis.acceptDamaged(sequence, damaged.ending());
    }
  }

  private void checkAgainst(Manifest.Bounds bounds) {
    if (chain.isEmpty() || chain.get(chain.size() - 1).base() < bounds.active()) {
      // The active segment has no frame yet. A spare segment can have the same base sequence,
      // but never has a partial write.
      empty.stream()
          .filter(scan -> scan.base() == bounds.active() && unreadable.isEmpty())
          .max(Comparator.comparing(Scan::torn))
          .ifPresent(chain::add);
      empty.removeAll(chain);
    }
    // A clean close deletes the segments, oldest first, before the manifest.
    boolean closedCleanly =
        chain.isEmpty()
            && trimmed.isEmpty()
            && damaged().isEmpty()
            && bounds.head() == bounds.active();
    boolean whole =
        !chain.isEmpty()
            && chain.get(0).base() == bounds.head()
            && chain.get(chain.size() - 1).base() == bounds.active();
    if (!closedCleanly && !whole) {
      throw slot.corrupt(
          "its readable segments are not those from frame %d to frame %d that the manifest lists"
              .formatted(bounds.head(), bounds.active()));
    }
  }
}
