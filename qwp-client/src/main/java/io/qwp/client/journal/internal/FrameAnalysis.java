package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.error.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Scans recovered frames in order, to rebuild their symbol dictionary and find which of them were
 * committed. It keeps no frames in memory.
 */
final class FrameAnalysis {
  /**
   * A reason why the frames up to {@code sequence} cannot be replayed. It is harmless if they were
   * already delivered.
   */
  record Obstacle(long sequence, String reason) {}

  /** A committed transaction that cannot be sent, because these frames of it are damaged. */
  record Broken(long first, long last, List<Long> damaged) {}

  private final long acknowledged;
  private final List<Broken> broken = new ArrayList<>();
  private final List<Long> damagedInOpen = new ArrayList<>();
  private final CancelledFrames cancelled = new CancelledFrames();
  private SymbolList symbols;
  private OptionalLong openSince = OptionalLong.empty();
  private @Nullable Obstacle obstacle;
  private @Nullable Obstacle obstacleIfCommitted;
  private boolean redefined;
  private long openRows;
  private IngressFrameReader reader;

  /** Starts from the known symbols, and adds to them. */
  FrameAnalysis(SymbolList knownSymbols, long acknowledged) {
    this.acknowledged = acknowledged;
    this.symbols = knownSymbols;
    reader = new IngressFrameReader(knownSymbols);
  }

  void accept(long sequence, byte[] payload, int length) {
    try {
      Frame frame = Frame.of(payload, 0, length);
      learnSymbols(sequence, frame);
      followTransaction(sequence, frame);
      openRows += frame.isDeferred() && sequence > acknowledged ? rowsOf(frame) : 0;
    } catch (ProtocolException e) {
      obstacle = new Obstacle(sequence, "frame " + sequence + " is not QWP: " + e.getMessage());
      obstacleIfCommitted = null;
      openSince = OptionalLong.empty();
      openRows = 0;
      damagedInOpen.clear();
    }
  }

  /**
   * Records an unreadable frame. Unless it is known to have ended its transaction, the frames up to
   * the next commit count as part of that transaction, so that half a transaction is never
   * committed.
   */
  void acceptDamaged(long sequence, DamagedRecord.Ending ending) {
    damagedInOpen.add(sequence);
    if (ending == DamagedRecord.Ending.ROLLBACK) {
      followTransaction(sequence, Frame.rollback());
    } else if (ending == DamagedRecord.Ending.COMMIT || sequence <= acknowledged) {
      followTransaction(sequence, Frame.commit());
    } else {
      openSince = OptionalLong.of(openSince.orElse(sequence));
    }
  }

  List<Broken> broken() {
    return broken;
  }

  SymbolList symbols() {
    return symbols;
  }

  /** Whether a frame redefined a known symbol id. */
  boolean sawRedefinition() {
    return redefined;
  }

  /** The last obstacle to a replay. */
  @Nullable Obstacle obstacle() {
    return obstacle;
  }

  /** The first frame of the transaction that is open after the last frame. */
  OptionalLong openSince() {
    return openSince;
  }

  /** The unacknowledged, readable rows of that open transaction. */
  long openRows() {
    return openRows;
  }

  CancelledFrames cancelled() {
    return cancelled;
  }

  private void followTransaction(long sequence, Frame frame) {
    long first = openSince.orElse(sequence);
    if (frame.isRollback()) {
      cancelled.add(first, sequence);
    } else if (frame.isDeferred()) {
      openSince = OptionalLong.of(first);
      return;
    } else if (!damagedInOpen.isEmpty()) {
      cancelled.add(first, sequence);
      broken.add(new Broken(first, sequence, List.copyOf(damagedInOpen)));
    } else if (obstacleIfCommitted != null) {
      obstacle = obstacleIfCommitted;
    }
    openSince = OptionalLong.empty();
    obstacleIfCommitted = null;
    openRows = 0;
    damagedInOpen.clear();
  }

  /** The count is only for a message, so a frame that cannot be decoded adds nothing. */
  private long rowsOf(Frame frame) {
    if (reader.symbols() != symbols) {
      reader = new IngressFrameReader(symbols);
    }
    try {
      return reader.rowCount(frame);
    } catch (ProtocolException e) {
      return 0;
    }
  }

  private void learnSymbols(long sequence, Frame frame) {
    if (frame.symbolStart() > symbols.size()) {
      obstacleIfCommitted =
          new Obstacle(
              sequence,
              "frame %d needs %d earlier symbols, but only %d survive"
                  .formatted(sequence, frame.symbolStart(), symbols.size()));
      return;
    }
    try {
      symbols.addDelta(frame);
    } catch (ProtocolException e) {
      if (symbols.size() == 0) {
        throw e;
      }
      // The frame may still make sense by itself, as the start of another dictionary.
      redefined = true;
      symbols = new SymbolList();
      obstacleIfCommitted = null;
      obstacle = new Obstacle(sequence - 1, "at frame " + sequence + ", " + e.getMessage());
      learnSymbols(sequence, frame);
    }
  }
}
