package io.qwp.client.journal.internal;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Records which segments make up the chain, so that a lost one is noticed. Every update is synced.
 * Thread-safe: the producer moves the active end while the trimmer moves the head.
 */
final class Manifest implements Closeable {
  private static final int MAGIC = 0x314D4653; // "SFM1"

  /** The first sequence numbers of the oldest segment and of the one being appended to. */
  record Bounds(long head, long active) {}

  private final TwoRecordFile file;
  private Bounds bounds;

  Manifest(Slot slot, Bounds bounds) throws IOException {
    this.file = TwoRecordFile.open(slot.disk(), slot.manifest(), MAGIC);
    this.bounds = bounds;
  }

  static @Nullable Bounds read(Slot slot) throws IOException {
    TwoRecordFile.Entry entry = TwoRecordFile.read(slot.disk(), slot.manifest(), MAGIC);
    return entry == null || entry.first() < 0 || entry.second() < entry.first()
        ? null
        : new Bounds(entry.first(), entry.second());
  }

  synchronized void setHead(long head) throws IOException {
    set(new Bounds(head, bounds.active()));
  }

  synchronized void setActive(long active) throws IOException {
    set(new Bounds(bounds.head(), active));
  }

  private void set(Bounds next) throws IOException {
    file.writeAndSync(next.head(), next.active());
    bounds = next;
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }
}
