package io.qwp.client.journal.internal;

import io.qwp.client.error.JournalException;
import io.qwp.client.internal.bytes.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file of fixed size: a header, then records of {@code crc, length, frame}, then zeros.
 *
 * @param base the sequence number of the first frame
 * @param needsManifest set once the slot has a manifest, so that losing it is noticed
 */
record Segment(Path path, long base, long size, boolean needsManifest) {
  static final int HEADER_BYTES = 24;
  static final int RECORD_HEADER_BYTES = 8;

  private static final int MAGIC = 0x31304653; // "SF01"
  private static final int VERSION = 1;
  private static final int FLAGS_OFFSET = 5;
  private static final int FLAG_NEEDS_MANIFEST = 1;

  /** Reads a file's header; null if it is no segment header. */
  static @Nullable Segment read(Slot slot, Path path) throws IOException {
    try (DiskFile file = slot.disk().openToRead(path)) {
      if (file.size() < HEADER_BYTES) {
        return null;
      }
      ByteBuffer header = file.readBuffer(0, HEADER_BYTES);
      if (header.getInt() != MAGIC) {
        return null;
      }
      int version = Byte.toUnsignedInt(header.get());
      if (version != VERSION) {
        throw slot.failure(
            JournalException.Reason.UNSUPPORTED_VERSION,
            ("has the segment %s in version %d, and this client reads version %d; deliver it with"
                    + " the client that wrote it, or move the directory away")
                .formatted(path.getFileName(), version, VERSION));
      }
      int flags = header.get();
      long base = header.getLong(8);
      return base < 0 || (flags & ~FLAG_NEEDS_MANIFEST) != 0
          ? null
          : new Segment(path, base, file.size(), flags == FLAG_NEEDS_MANIFEST);
    }
  }

  byte[] header(long createdMicros) {
    ByteWriter header = new ByteWriter(HEADER_BYTES);
    header.writeInt(MAGIC);
    header.writeByte(VERSION);
    header.writeByte(needsManifest ? FLAG_NEEDS_MANIFEST : 0);
    header.writeShort(0);
    header.writeLong(base);
    header.writeLong(createdMicros);
    return header.toByteArray();
  }

  byte[] header() {
    return header(System.currentTimeMillis() * 1000);
  }

  /** Sets the flag in the file, once the slot's manifest is durable. */
  void requireManifest(Disk disk) throws IOException {
    if (!needsManifest) {
      try (DiskFile file = disk.open(path)) {
        file.write(FLAGS_OFFSET, new byte[] {FLAG_NEEDS_MANIFEST});
      }
    }
  }

  /** The CRC of a record: of its four length bytes, then of its frame. */
  static int checksum(byte[] frame, int offset, int length) {
    CRC32C crc = new CRC32C();
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      crc.update(length >>> shift);
    }
    crc.update(frame, offset, length);
    return (int) crc.getValue();
  }

  String name() {
    return path.getFileName().toString();
  }
}
