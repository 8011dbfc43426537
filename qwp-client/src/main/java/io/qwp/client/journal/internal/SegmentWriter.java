package io.qwp.client.journal.internal;

import io.qwp.client.internal.bytes.ByteWriter;
import java.io.Closeable;
import java.io.IOException;

/** Appends records to a segment. One thread appends while another may sync. */
final class SegmentWriter implements Closeable {
  private final Segment segment;
  private final DiskFile file;
  private volatile long position;
  private long syncedPosition;
  private boolean syncFailed;

  SegmentWriter(Disk disk, Segment segment, long position) throws IOException {
    this.segment = segment;
    this.file = disk.open(segment.path());
    this.position = position;
    this.syncedPosition = position;
  }

  Segment segment() {
    return segment;
  }

  long position() {
    return position;
  }

  /** The bytes left for records. */
  long room() {
    return segment.size() - position;
  }

  void append(byte[] frame, int offset, int length) throws IOException {
    long start = position;
    ByteWriter header = new ByteWriter(Segment.RECORD_HEADER_BYTES);
    header.writeInt(Segment.checksum(frame, offset, length));
    header.writeInt(length);
    file.write(start, header.array(), 0, header.size());
    file.write(start + Segment.RECORD_HEADER_BYTES, frame, offset, length);
    position = start + Segment.RECORD_HEADER_BYTES + length;
  }

  /** Turns all from {@code end} on into zeros, in one step and without needing disk space. */
  synchronized void eraseFrom(long end) throws IOException {
    file.resize(end);
    file.resize(segment.size());
    position = end;
    syncedPosition = Math.min(syncedPosition, end);
    sync();
  }

  synchronized void sync() throws IOException {
    long end = position;
    if (syncFailed) {
      file.rewrite(syncedPosition, end);
    }
    syncFailed = true;
    file.sync();
    syncFailed = false;
    syncedPosition = end;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
