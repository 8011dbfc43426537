package io.qwp.client.journal.internal;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The next segment file, made ahead of need so that the producer does not wait for it. */
final class SpareSegment {
  private final Slot slot;
  private final long size;
  private long nextNumber;
  private volatile @Nullable Path ready;

  SpareSegment(Slot slot, long size) throws IOException {
    this.slot = slot;
    this.size = size;
    this.nextNumber = slot.nextSegmentNumber();
  }

  boolean isReady() {
    return ready != null;
  }

  /** Makes the file unless it exists. Recovery deletes an empty segment with any base. */
  synchronized Path prepare(long provisionalBase, boolean needsManifest) throws IOException {
    Path path = ready;
    if (path == null) {
      path = slot.segment(nextNumber);
      try (DiskFile file = slot.disk().open(slot.unfinishedSegment())) {
        file.resize(0);
        file.resize(size);
        file.write(0, new Segment(path, provisionalBase, size, needsManifest).header());
        file.sync();
      }
      slot.disk().move(slot.unfinishedSegment(), path);
      slot.sync();
      nextNumber++;
      ready = path;
    }
    return path;
  }

  /** Hands the file over as an empty, durable segment that starts at {@code base}. */
  synchronized SegmentWriter take(long base) throws IOException {
    Segment segment = new Segment(prepare(base, true), base, size, true);
    try (DiskFile file = slot.disk().open(segment.path())) {
      file.write(0, segment.header());
      file.sync();
    }
    SegmentWriter writer = new SegmentWriter(slot.disk(), segment, Segment.HEADER_BYTES);
    ready = null;
    return writer;
  }
}
