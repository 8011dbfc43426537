package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The live segments and their manifest. They are changed in an order that can be recovered after a
 * crash at any point. The producer appends and rewinds at one end, one thread at a time deletes
 * from the other, and any thread may sync or read.
 */
final class SegmentChain implements Closeable {
  /** A place to rewind to. */
  record Mark(long base, long position) {}

  private final Slot slot;
  private final JournalSettings settings;
  private final Manifest manifest;
  private final SpareSegment spare;
  private final NavigableMap<Long, Segment> segments = new ConcurrentSkipListMap<>();

  /** Keeps {@code bytes} in step with {@code segments}; never held over a disk operation. */
  private final Object sizeLock = new Object();

  private long bytes;
  private volatile SegmentWriter active;

  private SegmentChain(Slot slot, JournalSettings settings, Manifest manifest, SegmentWriter active)
      throws IOException {
    this.slot = slot;
    this.settings = settings;
    this.manifest = manifest;
    this.spare = new SpareSegment(slot, settings.segmentBytes());
    this.active = active;
  }

  /** Takes over recovered segments, erasing the last one from {@code position} on. */
  static SegmentChain open(Slot slot, JournalSettings settings, List<Segment> found, long position)
      throws IOException {
    Segment last = found.get(found.size() - 1);
    try (Resources resources = new Resources()) {
      SegmentWriter active = resources.add(new SegmentWriter(slot.disk(), last, position));
      active.eraseFrom(position);
      Manifest.Bounds bounds = new Manifest.Bounds(found.get(0).base(), last.base());
      boolean listed = bounds.equals(Manifest.read(slot));
      Manifest manifest = resources.add(new Manifest(slot, bounds));
      if (!listed) {
        manifest.setActive(bounds.active());
      }
      SegmentChain chain = new SegmentChain(slot, settings, manifest, active);
      found.forEach(chain::add);
      resources.handOver();
      return chain;
    }
  }

  void append(long sequence, Frame frame) throws IOException {
    if (active.room() < Segment.RECORD_HEADER_BYTES + frame.length()) {
      startSegment(sequence);
    }
    active.append(frame.array(), frame.offset(), frame.length());
  }

  /** Seals the active segment, unless it is empty; {@code base} is the next sequence number. */
  synchronized void startSegment(long base) throws IOException {
    if (active.segment().base() == base) {
      return;
    }
    if (settings.syncsFrames()) {
      active.sync();
    }
    SegmentWriter next = spare.take(base);
    add(next.segment());
    activate(next);
    manifest.setActive(base);
  }

  Mark mark() {
    return new Mark(active.segment().base(), active.position());
  }

  /** Removes all that was written after the mark. It can be repeated if it fails. */
  synchronized void rewind(Mark mark) throws IOException {
    while (active.segment().base() > mark.base()) {
      Segment dropped = active.segment();
      Segment previous = Objects.requireNonNull(segments.lowerEntry(dropped.base())).getValue();
      // The frames are erased first, because recovery treats frames in a segment that the
      // manifest does not list as corruption.
      active.eraseFrom(Segment.HEADER_BYTES);
      manifest.setActive(previous.base());
      SegmentWriter reopened = new SegmentWriter(slot.disk(), previous, previous.size());
      remove(dropped);
      activate(reopened);
      slot.disk().delete(dropped.path());
    }
    active.eraseFrom(mark.position());
  }

  synchronized void sync() throws IOException {
    active.sync();
  }

  void prepareSpare() throws IOException {
    if (!spare.isReady()) {
      spare.prepare(active.segment().base() + 1, true);
    }
  }

  /** The oldest segments, at most {@code limit}, whose successors start at or before a frame. */
  List<Segment> before(long sequence, int limit) {
    Long holding = segments.floorKey(sequence);
    return holding == null
        ? List.of()
        : segments.headMap(holding).values().stream().limit(limit).toList();
  }

  /** Deletes segments that {@link #before} returned. */
  void trim(List<Segment> oldest) throws IOException {
    long head = Objects.requireNonNull(segments.higherKey(oldest.get(oldest.size() - 1).base()));
    manifest.setHead(head);
    for (Segment segment : oldest) {
      slot.disk().delete(segment.path());
      remove(segment);
    }
  }

  Segment holding(long sequence) {
    return Objects.requireNonNull(segments.floorEntry(sequence), "a trimmed frame").getValue();
  }

  Segment oldest() {
    return Objects.requireNonNull(segments.firstEntry()).getValue();
  }

  int count() {
    return segments.size();
  }

  long bytes() {
    synchronized (sizeLock) {
      return bytes;
    }
  }

  /** The size of the segments, less the oldest if that starts at or before a frame. */
  long bytesWithoutOldest(long sequence) {
    synchronized (sizeLock) {
      Segment oldest = oldest();
      return oldest.base() <= sequence ? bytes - oldest.size() : bytes;
    }
  }

  /** The size of the segments that start at or after a frame. */
  long bytesFrom(long sequence) {
    return segments.tailMap(sequence).values().stream().mapToLong(Segment::size).sum();
  }

  long spareBytes() {
    return spare.isReady() ? settings.segmentBytes() : 0;
  }

  /** The bytes left for records in the active segment. */
  long room() {
    return active.room();
  }

  @Override
  public synchronized void close() throws IOException {
    try (manifest) {
      active.close();
    }
  }

  private void activate(SegmentWriter next) throws IOException {
    SegmentWriter previous = active;
    active = next;
    previous.close();
  }

  private void add(Segment segment) {
    synchronized (sizeLock) {
      segments.put(segment.base(), segment);
      bytes += segment.size();
    }
  }

  private void remove(Segment segment) {
    synchronized (sizeLock) {
      segments.remove(segment.base());
      bytes -= segment.size();
    }
  }
}
