package io.qwp.client.journal.internal;

import io.qwp.client.internal.bytes.ByteWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A pair of numbers that survives a torn write: updates alternate between two checksummed records
 * on separate pages, and the valid one with the higher generation counts. Not thread-safe.
 */
final class TwoRecordFile implements Closeable {
  private static final int VERSION = 1;
  private static final int PAGE_BYTES = 4096;
  private static final int FILE_BYTES = 2 * PAGE_BYTES;
  private static final int RECORD_BYTES = 64;
  private static final int CRC_OFFSET = 60;

  record Entry(long generation, long first, long second) {}

  private final DiskFile file;
  private final int magic;
  private long generation;

  private TwoRecordFile(DiskFile file, int magic, long generation) {
    this.file = file;
    this.magic = magic;
    this.generation = generation;
  }

  /** The current entry, or null if the file is missing, of the wrong size or has no valid one. */
  static @Nullable Entry read(Disk disk, Path path, int magic) throws IOException {
    if (!Files.exists(path)) {
      return null;
    }
    try (DiskFile file = disk.openToRead(path)) {
      if (file.size() != FILE_BYTES) {
        return null;
      }
      Entry even = decode(file.readBuffer(0, RECORD_BYTES), magic);
      Entry odd = decode(file.readBuffer(PAGE_BYTES, RECORD_BYTES), magic);
      return even == null || (odd != null && odd.generation() > even.generation()) ? odd : even;
    }
  }

  /** Opens the file for updates, starting it anew if it has no current entry. */
  static TwoRecordFile open(Disk disk, Path path, int magic) throws IOException {
    Entry current = read(disk, path, magic);
    if (current == null) {
      try (DiskFile file = disk.open(path)) {
        file.resize(0);
        file.resize(FILE_BYTES);
      }
    }
    return new TwoRecordFile(disk.open(path), magic, current == null ? 0 : current.generation());
  }

  void write(long first, long second) throws IOException {
    long next = generation + 1;
    ByteWriter record = new ByteWriter(RECORD_BYTES);
    record.writeInt(magic);
    record.writeInt(VERSION);
    record.writeLong(next);
    record.writeLong(first);
    record.writeLong(second);
    record.writeBytes(new byte[CRC_OFFSET - record.size()]);
    record.writeInt(checksum(ByteBuffer.wrap(record.array())));
    file.write((next & 1) * PAGE_BYTES, record.array(), 0, RECORD_BYTES);
    generation = next;
  }

  void writeAndSync(long first, long second) throws IOException {
    write(first, second);
    file.sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static @Nullable Entry decode(ByteBuffer record, int magic) {
    boolean valid =
        record.getInt(0) == magic
            && record.getInt(4) == VERSION
            && record.getInt(CRC_OFFSET) == checksum(record);
    return valid ? new Entry(record.getLong(8), record.getLong(16), record.getLong(24)) : null;
  }

  private static int checksum(ByteBuffer record) {
    CRC32C crc = new CRC32C();
    crc.update(record.slice(0, CRC_OFFSET));
    return (int) crc.getValue();
  }
}
