package io.qwp.client.journal.internal;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * An open file, read and written by position. Thread-safe; a sync does not hold up writes.
 *
 * <p>Not a {@code FileChannel}, which an interrupt closes for every thread, and which copies heap
 * buffers through cached direct memory.
 */
class DiskFile implements Closeable {
  static final int CHUNK_BYTES = 64 * 1024;

  private final RandomAccessFile file;

  DiskFile(Path path, String mode) throws IOException {
    this.file = new RandomAccessFile(path.toFile(), mode);
  }

  synchronized long size() throws IOException {
    return file.length();
  }

  /** Cuts the file, or extends it with zeros. */
  synchronized void resize(long size) throws IOException {
    file.setLength(size);
  }

  synchronized void read(long position, byte[] into, int length) throws IOException {
    file.seek(position);
    file.readFully(into, 0, length);
  }

  byte[] read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    read(position, bytes, length);
    return bytes;
  }

  /** Reads into a buffer in the byte order of every journal file. */
  ByteBuffer readBuffer(long position, int length) throws IOException {
    return ByteBuffer.wrap(read(position, length)).order(ByteOrder.LITTLE_ENDIAN);
  }

  synchronized void write(long position, byte[] bytes, int offset, int length) throws IOException {
    file.seek(position);
    file.write(bytes, offset, length);
  }

  void write(long position, byte[] bytes) throws IOException {
    write(position, bytes, 0, bytes.length);
  }

  /** Writes a range again. Linux marks pages clean when a sync fails, and a retry skips them. */
  void rewrite(long from, long to) throws IOException {
    for (long at = from; at < to; at += CHUNK_BYTES) {
      write(at, read(at, (int) Math.min(CHUNK_BYTES, to - at)));
    }
  }

  void sync() throws IOException {
    file.getFD().sync();
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }
}
