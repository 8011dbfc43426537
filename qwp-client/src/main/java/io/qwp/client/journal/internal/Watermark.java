package io.qwp.client.journal.internal;

import java.io.Closeable;
import java.io.IOException;

/**
 * Records the last acknowledged frame, which avoids duplicates after a restart, and the last
 * accepted frame, which lets recovery detect lost frames. Not thread-safe.
 */
final class Watermark implements Closeable {
  private static final int MAGIC = 0x31574B41; // "AKW1"

  /** The highest sequence numbers acknowledged and accepted, or -1. */
  record Progress(long acknowledged, long accepted) {
    static final Progress NONE = new Progress(-1, -1);
  }

  private final TwoRecordFile file;
  private Progress written = Progress.NONE;

  Watermark(Slot slot) throws IOException {
    this.file = TwoRecordFile.open(slot.disk(), slot.watermark(), MAGIC);
  }

  static Progress read(Slot slot) throws IOException {
    TwoRecordFile.Entry entry = TwoRecordFile.read(slot.disk(), slot.watermark(), MAGIC);
    if (entry == null || entry.first() < -1) {
      return Progress.NONE;
    }
    // Other clients always write 0 as the second number, so 0 means unknown.
    return new Progress(entry.first(), entry.second() > 0 ? entry.second() : -1);
  }

  void write(Progress progress) throws IOException {
    if (!progress.equals(written)) {
      file.write(progress.acknowledged(), Math.max(0, progress.accepted()));
      written = progress;
    }
  }

  void writeAndSync(Progress progress) throws IOException {
    file.writeAndSync(progress.acknowledged(), Math.max(0, progress.accepted()));
    written = progress;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
