package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads a segment's records in order, holding one in memory. Not thread-safe. */
final class SegmentReader implements Closeable {
  private static final int QWP_MAGIC = 0x31505751; // "QWP1"
  private static final int CHUNK_BYTES = DiskFile.CHUNK_BYTES;
  private static final byte[] ZEROS = new byte[CHUNK_BYTES];
  private static final int BOTH_HEADERS_BYTES = Segment.RECORD_HEADER_BYTES + Frame.HEADER_BYTES;
  private static final int MAX_DAMAGED_RECORDS = 16;
  private static final long NONE = -1;
  private static final long TOO_MANY = -2;

  /** What follows the last record that could be read. */
  enum Tail {
    /** Only zeros. */
    CLEAN,
    /** What an interrupted write leaves. */
    TORN,
    /** Further records, so the damage is in the middle of the data. */
    MORE_RECORDS
  }

  private final Segment segment;
  private final DiskFile file;
  private byte[] payload = new byte[0];
  private int length;
  private long position = Segment.HEADER_BYTES;
  private long sequence;

  SegmentReader(Disk disk, Segment segment) throws IOException {
    this.segment = segment;
    this.file = disk.openToRead(segment.path());
    this.sequence = segment.base();
  }

  Segment segment() {
    return segment;
  }

  /** The sequence number of the record that {@link #next} reads. */
  long sequence() {
    return sequence;
  }

  /** The offset of the record that {@link #next} reads. */
  long position() {
    return position;
  }

  /** Reads a record into {@link #payload}; false, without advancing, if there is no intact one. */
  boolean next() throws IOException {
    if (!load(position)) {
      return false;
    }
    position += Segment.RECORD_HEADER_BYTES + length;
    sequence++;
    return true;
  }

  byte[] payload() {
    return payload;
  }

  int length() {
    return length;
  }

  /** Examines the rest of the file, after {@link #next} has returned false. */
  Tail tail() throws IOException {
    if (isRestZero()) {
      return Tail.CLEAN;
    }
    return isFollowedByRecord() || findFrameAfterDamage() != NONE ? Tail.MORE_RECORDS : Tail.TORN;
  }

  /** Examines the record for which {@link #next} has returned false. */
  DamagedRecord damagedRecord() throws IOException {
    return DamagedRecord.at(file, position, findFrameAfterDamage());
  }

  /** Passes over that record, unless its length is not known. */
  boolean skip(DamagedRecord damaged) {
    if (damaged.length() < 0) {
      return false;
    }
    position += Segment.RECORD_HEADER_BYTES + damaged.length();
    sequence++;
    return true;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private boolean load(long at) throws IOException {
    long room = file.size() - at - Segment.RECORD_HEADER_BYTES;
    if (room < 0) {
      return false;
    }
    ByteBuffer header = file.readBuffer(at, Segment.RECORD_HEADER_BYTES);
    length = header.getInt(Integer.BYTES);
    if (length <= 0 || length > Math.min(room, Frame.MAX_BYTES)) {
      return false;
    }
    if (payload.length < length) {
      payload = new byte[length];
    }
    file.read(at + Segment.RECORD_HEADER_BYTES, payload, length);
    return Segment.checksum(payload, 0, length) == header.getInt(0);
  }

  private boolean isRestZero() throws IOException {
    byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, segment.size())];
    for (long at = position; at < segment.size(); at += chunk.length) {
      int count = (int) Math.min(chunk.length, segment.size() - at);
      file.read(at, chunk, count);
      if (!Arrays.equals(chunk, 0, count, ZEROS, 0, count)) {
        return false;
      }
    }
    return true;
  }

  /** Whether an intact record lies where the damaged one says that it ends. */
  private boolean isFollowedByRecord() throws IOException {
    long body = position + Segment.RECORD_HEADER_BYTES;
    if (body > segment.size()) {
      return false;
    }
    int declared = file.readBuffer(body - Integer.BYTES, Integer.BYTES).getInt();
    return load(body + Integer.toUnsignedLong(declared));
  }

  /** The damage may be in a length, so looks at every offset for a record that holds a frame. */
  private long findFrameAfterDamage() throws IOException {
    int damaged = 0;
    for (long at = position + 1; at + BOTH_HEADERS_BYTES <= segment.size(); at += CHUNK_BYTES) {
      int count = (int) Math.min(CHUNK_BYTES + BOTH_HEADERS_BYTES - 1, segment.size() - at);
      ByteBuffer chunk = file.readBuffer(at, count);
      for (int i = 0; i + BOTH_HEADERS_BYTES <= count; i++) {
        boolean looksLikeRecord =
            chunk.getInt(i + 8) == QWP_MAGIC
                && chunk.getInt(i + 4) == chunk.getInt(i + 16) + Frame.HEADER_BYTES;
        // The number of candidates is limited to keep the search linear. One interrupted write
        // damages only a few records.
        if (looksLikeRecord && load(at + i)) {
          return at + i;
        }
        if (looksLikeRecord && ++damaged > MAX_DAMAGED_RECORDS) {
          return TOO_MANY;
        }
      }
    }
    return NONE;
  }
}
