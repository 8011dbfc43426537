package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.config.Durability;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The open files of a slot, and the order of writes between them. It neither waits for room nor
 * retries.
 *
 * <p>{@link #append} and {@link #resetSymbols} are called by one thread at a time. The other
 * methods are thread-safe.
 */
final class JournalFiles implements Closeable {
  /** Bounds the pause in syncing while a long backlog is deleted. */
  private static final int SEGMENTS_PER_TRIM = 8;

  /** What recovery found. */
  record Recovered(
      long acknowledged, long published, SymbolList symbols, CancelledFrames cancelled) {}

  private record Undo(SegmentChain.Mark frames, long dictionarySize) {}

  private final Slot slot;
  private final JournalSettings settings;
  private final SegmentChain chain;
  private final SymbolFile symbolFile;
  private final Watermark watermark;
  private final Closeable handles;
  private final CancelledFrames cancelled;
  private final Object syncLock = new Object();
  private final Object trimLock = new Object();
  private final LongAdder syncs = new LongAdder();
  private final LongAdder syncFailures = new LongAdder();
  private volatile SymbolList symbols;
  private volatile long acknowledged;
  private volatile long published;
  private volatile long synced;
  private @Nullable Undo unfinishedWrite;

  JournalFiles(
      Slot slot,
      JournalSettings settings,
      SegmentChain chain,
      SymbolFile symbolFile,
      Watermark watermark,
      Closeable handles,
      Recovered recovered) {
    this.slot = slot;
    this.settings = settings;
    this.chain = chain;
    this.symbolFile = symbolFile;
    this.watermark = watermark;
    this.handles = handles;
    this.cancelled = recovered.cancelled();
    this.acknowledged = recovered.acknowledged();
    this.published = recovered.published();
    this.synced = recovered.published();
    this.symbols = recovered.symbols();
  }

  /**
   * Writes the frames' new symbols and then the frames. If it fails, the partial write is undone.
   */
  void append(List<Frame> frames) throws IOException {
    int known = symbols.size();
    long first = published + 1;
    try {
      frames.forEach(symbols::addDelta);
      writeWhole(
          () -> {
            symbolFile.append(symbols, known);
            for (int i = 0; i < frames.size(); i++) {
              chain.append(first + i, frames.get(i));
            }
          });
    } catch (IOException | RuntimeException e) {
      symbols.truncate(known);
      throw e;
    }
    published = first + frames.size() - 1;
  }

  /**
   * Empties the dictionary. Every frame must be acknowledged. The frames are deleted first, because
   * they use the old ids.
   */
  void resetSymbols() throws IOException {
    writeWhole(() -> chain.startSegment(published + 1));
    trimBefore(published + 1, Integer.MAX_VALUE);
    symbolFile.clear();
    symbols = new SymbolList();
  }

  /** Makes every published frame durable. Callers that arrive together share one sync. */
  void sync() throws IOException {
    long wanted = published;
    synchronized (syncLock) {
      if (synced >= wanted) {
        return;
      }
      long covered = published;
      try {
        symbolFile.sync();
        chain.sync();
      } catch (IOException e) {
        syncFailures.increment();
        throw e;
      }
      syncs.increment();
      synced = covered;
    }
  }

  /** Records an acknowledgement in memory only. The delivery thread calls it. */
  void acknowledge(long sequence) {
    acknowledged = Math.max(acknowledged, Math.min(sequence, published));
  }

  void writeWatermark() throws IOException {
    synchronized (trimLock) {
      watermark.write(progress());
    }
  }

  /** Deletes some acknowledged segments; false if there were none. */
  boolean trim() throws IOException {
    return trimBefore(oldestNeeded(), SEGMENTS_PER_TRIM);
  }

  boolean canTrim() {
    return !chain.before(oldestNeeded(), 1).isEmpty();
  }

  /** Closes the files, and deletes them if every frame is acknowledged. */
  void finish() throws IOException {
    boolean drained = acknowledged == published;
    try (handles) {
      undoUnfinishedWrite();
      if (drained) {
        trimBefore(published + 1, Integer.MAX_VALUE);
      } else if (settings.syncsFrames()) {
        sync();
      }
      synchronized (trimLock) {
        watermark.writeAndSync(progress());
      }
    }
    if (drained) {
      Path active = chain.oldest().path();
      for (Path other : slot.segments()) {
        if (!other.equals(active)) {
          slot.disk().delete(other);
        }
      }
      slot.sync();
      slot.disk().delete(active);
      slot.deleteMetadata();
    }
  }

  /** Closes the files and writes nothing. */
  @Override
  public void close() throws IOException {
    handles.close();
  }

  SegmentChain chain() {
    return chain;
  }

  SymbolList symbols() {
    return symbols;
  }

  long dictionaryBytes() {
    return symbolFile.size();
  }

  boolean isCancelled(long sequence) {
    return cancelled.contains(sequence);
  }

  long acknowledged() {
    return acknowledged;
  }

  long published() {
    return published;
  }

  /** The last frame that has been stored as durably as {@code sf_durability} requires. */
  long accepted() {
    return settings.durability() == Durability.APPEND ? synced : published;
  }

  long syncs() {
    return syncs.sum();
  }

  long syncFailures() {
    return syncFailures.sum();
  }

  private void writeWhole(DiskAction write) throws IOException {
    undoUnfinishedWrite();
    unfinishedWrite = new Undo(chain.mark(), symbolFile.size());
    try {
      write.run();
      unfinishedWrite = null;
    } catch (IOException e) {
      try {
        undoUnfinishedWrite();
      } catch (IOException stillFailing) {
        e.addSuppressed(stillFailing);
      }
      throw e;
    }
  }

  private void undoUnfinishedWrite() throws IOException {
    if (unfinishedWrite != null) {
      chain.rewind(unfinishedWrite.frames());
      symbolFile.cutAt(unfinishedWrite.dictionarySize());
      unfinishedWrite = null;
    }
  }

  private boolean trimBefore(long sequence, int limit) throws IOException {
    synchronized (trimLock) {
      List<Segment> delivered = chain.before(sequence, limit);
      if (delivered.isEmpty()) {
        return false;
      }
      // Once the segments are deleted, the dictionary file has the only copy of their symbols.
      symbolFile.sync();
      watermark.writeAndSync(progress());
      chain.trim(delivered);
      return true;
    }
  }

  /** The last published frame counts as needed, as a failing append rewinds into its segment. */
  private long oldestNeeded() {
    return Math.min(acknowledged + 1, published);
  }

  private Watermark.Progress progress() {
    return new Watermark.Progress(acknowledged, accepted());
  }
}
