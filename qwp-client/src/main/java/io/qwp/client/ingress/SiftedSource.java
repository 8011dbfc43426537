package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.FrameRecutter;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.messages.TableBlock;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A view of a frame source that leaves out rejected rows and dropped transactions. The stored
 * frames do not change, so after a crash the same rows are rejected and filtered out again.
 */
final class SiftedSource implements FrameSource {
  /**
   * The unacknowledged frames of one transaction.
   *
   * @param last its commit or rollback, or while it is open, its latest frame
   */
  record Transaction(long first, long last, boolean isOpen, boolean isRolledBack) {}

  private static final long NOT_HELD = Long.MAX_VALUE;

  private final FrameSource source;
  private final NavigableMap<Long, BitSet> omittedRows = new TreeMap<>();

  /** Maps the first frame of each dropped transaction to its last. */
  private final NavigableMap<Long, Long> dropped = new TreeMap<>();

  private long heldFrom = NOT_HELD;
  private long searchedForEnd;
  private IngressFrameReader reader = new IngressFrameReader(new SymbolList());
  private @Nullable FrameRecutter recutter;

  SiftedSource(FrameSource source) {
    this.source = source;
  }

  @Override
  public long acknowledged() {
    return source.acknowledged();
  }

  @Override
  public SymbolList symbols() {
    return source.symbols();
  }

  @Override
  public @Nullable Frame read(long sequence) {
    if (sequence >= heldFrom && !releaseIfEnded()) {
      return null;
    }
    return readEvenIfHeld(sequence);
  }

  @Override
  public void acknowledge(long sequence) {
    source.acknowledge(sequence);
    if (!omittedRows.isEmpty() || !dropped.isEmpty()) {
      omittedRows.headMap(sequence, true).clear();
      dropped.headMap(sequence, true).values().removeIf(last -> last <= sequence);
    }
  }

  @Nullable Frame readEvenIfHeld(long sequence) {
    if (omittedRows.isEmpty() && dropped.isEmpty()) {
      return source.read(sequence);
    }
    Map.Entry<Long, Long> range = dropped.floorEntry(sequence);
    if (range != null && sequence <= range.getValue()) {
      // An empty commit is acknowledged like any frame, and needs no rollback support.
      return Frame.commit();
    }
    Frame frame = source.read(sequence);
    BitSet omitted = omittedRows.get(sequence);
    if (frame == null || omitted == null) {
      return frame;
    }
    IngressFrameReader current = reader();
    if (recutter == null) {
      recutter = new FrameRecutter(current);
    }
    return recutter.without(frame, omitted);
  }

  /** The rows that the frame still has, which are valid until the next read. */
  List<TableBlock> blocks(long sequence) {
    return reader().tables(Objects.requireNonNull(readEvenIfHeld(sequence)));
  }

  Transaction transactionOf(long sequence) {
    long first = acknowledged() + 1;
    for (long at = first; ; at++) {
      Frame frame = readEvenIfHeld(at);
      if (frame == null) {
        return new Transaction(first, at - 1, true, false);
      }
      if (frame.endsTransaction()) {
        if (at >= sequence) {
          return new Transaction(first, at, false, frame.isRollback());
        }
        first = at + 1;
      }
    }
  }

  /** Leaves out each of the frame's remaining rows whose entry in {@code reasons} is not null. */
  void omit(long sequence, @Nullable String[] reasons) {
    BitSet omitted = omittedRows.computeIfAbsent(sequence, unused -> new BitSet());
    int stored = -1;
    for (String reason : reasons) {
      stored = omitted.nextClearBit(stored + 1);
      omitted.set(stored, reason != null);
    }
  }

  void drop(Transaction transaction) {
    if (transaction.first() == acknowledged() + 1) {
      acknowledge(transaction.last());
    } else {
      dropped.put(transaction.first(), transaction.last());
    }
  }

  /** Holds back an open transaction until it ends, when it is known whether it commits. */
  void hold(Transaction transaction) {
    heldFrom = transaction.first();
    searchedForEnd = transaction.last();
  }

  private boolean releaseIfEnded() {
    Frame frame = source.read(searchedForEnd + 1);
    while (frame != null && !frame.endsTransaction()) {
      frame = source.read(++searchedForEnd + 1);
    }
    if (frame == null) {
      return false;
    }
    if (frame.isRollback()) {
      dropped.put(heldFrom, searchedForEnd + 1);
    }
    heldFrom = NOT_HELD;
    return true;
  }

  private IngressFrameReader reader() {
    if (reader.symbols() != source.symbols()) {
      reader = new IngressFrameReader(source.symbols());
      recutter = null;
    }
    return reader;
  }
}
