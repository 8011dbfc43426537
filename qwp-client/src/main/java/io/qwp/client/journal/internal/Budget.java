package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import java.util.List;

/**
 * Decides what fits in {@code sf_max_total_bytes}, counting whole segments and the symbol
 * dictionary.
 *
 * <p>Three rules prevent a wait for room that no acknowledgement could free. The segments always
 * get a minimum share, however large the dictionary is. An open transaction always has room for its
 * commit or rollback. A transaction is not charged for the segment that it begins in once that
 * segment's earlier frames are acknowledged, so the budget can be exceeded by one segment.
 */
final class Budget {
  private static final long FLOOR_BYTES = 32L << 20;
  private static final int CONTROL_RECORD_BYTES = Segment.RECORD_HEADER_BYTES + Frame.HEADER_BYTES;

  private final JournalFiles files;
  private final SegmentChain chain;
  private final long segmentBytes;
  private final long totalBytes;

  /** The first frame of the open transaction, or the next frame. Only the producer uses it. */
  private long transactionStart;

  Budget(JournalFiles files, JournalSettings settings) {
    this.files = files;
    this.chain = files.chain();
    this.segmentBytes = settings.segmentBytes();
    this.totalBytes = settings.totalBytes();
    this.transactionStart = files.published() + 1;
  }

  void appended(List<Frame> frames) {
    long first = files.published() + 1 - frames.size();
    for (int i = 0; i < frames.size(); i++) {
      if (frames.get(i).endsTransaction()) {
        transactionStart = first + i + 1;
      }
    }
  }

  /** Whether the batch is the bare commit or rollback for which room was kept. */
  boolean isReservedFor(List<Frame> frames) {
    return transactionStart <= files.published()
        && frames.size() == 1
        && frames.get(0).isControl()
        && frames.get(0).endsTransaction();
  }

  boolean fitsNow(List<Frame> frames) {
    long acknowledged = files.acknowledged();
    boolean caughtUp = acknowledged + 1 >= transactionStart;
    long charged = caughtUp ? chain.bytesWithoutOldest(acknowledged) : chain.bytes();
    return charged + growth(frames) <= limit();
  }

  /**
   * Whether the batch will fit once all frames before the open transaction are acknowledged and
   * deleted.
   */
  boolean fitsEver(List<Frame> frames) {
    return transactionBytes() + growth(frames) <= limit();
  }

  /** A size up to which {@link #fitsEver} holds, however the batch is divided into frames. */
  long transactionRoom() {
    long free = limit() - transactionBytes();
    if (free < 0) {
      return 0;
    }
    // A frame that does not fit a segment starts the next one. So any two neighbouring
    // segments together hold more than one segment's capacity.
    long fresh = (free / segmentBytes + 1) / 2 * (segmentBytes - Segment.HEADER_BYTES);
    long room = Math.max(chain.room(), fresh);
    return Math.max(0, room - Segment.RECORD_HEADER_BYTES - CONTROL_RECORD_BYTES);
  }

  boolean allowsSpare() {
    return chain.bytes() + segmentBytes <= limit();
  }

  long usedBytes() {
    return chain.bytes() + chain.spareBytes() + files.dictionaryBytes();
  }

  /** The number of bytes that the segments may use. */
  private long limit() {
    long floor = Math.min(totalBytes, FLOOR_BYTES + segmentBytes - 1);
    return Math.max(floor, totalBytes - files.dictionaryBytes()) / segmentBytes * segmentBytes;
  }

  private long transactionBytes() {
    return chain.bytesFrom(Math.max(transactionStart, files.acknowledged() + 1));
  }

  /** The size of the new segments that the batch needs. */
  private long growth(List<Frame> frames) {
    long room = chain.room();
    long growth = 0;
    for (Frame frame : frames) {
      int record = Segment.RECORD_HEADER_BYTES + frame.length();
      if (record > room) {
        growth += segmentBytes;
        room = segmentBytes - Segment.HEADER_BYTES;
      }
      room -= record;
    }
    boolean open = !frames.get(frames.size() - 1).endsTransaction();
    return open && room < CONTROL_RECORD_BYTES ? growth + segmentBytes : growth;
  }
}
