package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.JournalException;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads published frames back from the disk. It keeps no index, so memory does not grow with the
 * backlog; going back costs a pass over the start of one segment.
 */
final class FrameCursor implements Closeable {
  private final Slot slot;
  private final SegmentChain chain;
  private @Nullable SegmentReader reader;
  private boolean closed;

  FrameCursor(Slot slot, SegmentChain chain) {
    this.slot = slot;
    this.chain = chain;
  }

  /** The frame, which is valid until the next call. */
  synchronized Frame read(long sequence) throws IOException {
    if (closed) {
      throw slot.failure(JournalException.Reason.CLOSED, "is closed");
    }
    // The reader is taken out of the field, so that after a failure the next call opens a new
    // one.
    try (Resources resources = new Resources()) {
      SegmentReader current = resources.add(takeReaderFor(sequence));
      while (current.sequence() <= sequence) {
        // Damaged frames before the wanted one are skipped. Recovery has already cancelled them.
        if (!current.next()
            && !(current.sequence() < sequence && current.skip(current.damagedRecord()))) {
          throw slot.corrupt(
              "frame %d in %s has changed since it was written"
                  .formatted(current.sequence(), current.segment().name()));
        }
      }
      resources.handOver();
      reader = current;
      return Frame.of(current.payload(), 0, current.length());
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    if (reader != null) {
      reader.close();
    }
  }

  private SegmentReader takeReaderFor(long sequence) throws IOException {
    Segment segment = chain.holding(sequence);
    SegmentReader last = reader;
    reader = null;
    if (last != null) {
      if (last.segment().equals(segment) && last.sequence() - 1 <= sequence) {
        return last;
      }
      last.close();
    }
    return new SegmentReader(slot.disk(), segment);
  }
}
