package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Follows recovered frames in order, to learn their dictionary and which of them were committed. It
 * keeps no frame.
 */
final class FrameAnalysis {
  /** Frames up to {@code sequence} cannot be replayed, which matters unless they were delivered. */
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

  /** Starts from the known symbols, and adds to them. */
  FrameAnalysis(SymbolList knownSymbols, long acknowledged) {
    this.acknowledged = acknowledged;
    this.symbols = knownSymbols;
  }

  void accept(long sequence, byte[] payload, int length) {
    try {
      Frame frame = Frame.of(payload, 0, length);
      learnSymbols(sequence, frame);
      followTransaction(sequence, frame);
    } catch (ProtocolException e) {
      obstacle = new Obstacle(sequence, "frame " + sequence + " is not QWP: " + e.getMessage());
      obstacleIfCommitted = null;
      openSince = OptionalLong.empty();
      damagedInOpen.clear();
    }
  }

  /**
   * Takes a frame that cannot be read. If it may not have ended its transaction, the frames up to
   * the next commit count as part of it: better to set aside too much than to commit half.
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

  /** Whether a frame gave a known id another meaning. */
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
    damagedInOpen.clear();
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
