package io.qwp.client.journal.internal;

import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The symbols that frames refer to by id, as checksummed chunks. It outlives the frames that
 * defined them. One thread appends while another may sync.
 */
final class SymbolFile implements Closeable {
  private static final byte[] HEADER = {'S', 'Y', 'D', '1', 1, 0, 0, 0};
  private static final int MAX_CHUNK_PREFIX_BYTES = 20;
  private static final int MAX_SYMBOLS_PER_CHUNK = 65_536;

  /** The symbols of the intact chunks at the start of a file, and where those chunks end. */
  record Contents(SymbolList symbols, long size) {
    static Contents empty() {
      return new Contents(new SymbolList(), HEADER.length);
    }
  }

  private final DiskFile file;
  private volatile long size;
  private long syncedSize;
  private boolean dirty = true;

  /** Takes over a file, of which {@code repair} then keeps {@code size} bytes. */
  SymbolFile(Slot slot, long size) throws IOException {
    this.file = slot.disk().open(slot.dictionary());
    this.size = size;
    this.syncedSize = size;
  }

  static Contents read(Slot slot) throws IOException {
    if (!Files.exists(slot.dictionary())) {
      return Contents.empty();
    }
    try (DiskFile file = slot.disk().openToRead(slot.dictionary())) {
      if (file.size() < HEADER.length || !Arrays.equals(file.read(0, HEADER.length), HEADER)) {
        return Contents.empty();
      }
      SymbolList symbols = new SymbolList();
      long position = HEADER.length;
      for (int length; (length = readChunk(file, position, symbols)) > 0; ) {
        position += length;
      }
      return new Contents(symbols, position);
    }
  }

  /** Cuts off what recovery could not use, and adds what it found in the frames instead. */
  void repair(SymbolList symbols, int stored) throws IOException {
    file.resize(size);
    file.write(0, HEADER);
    append(symbols, stored);
  }

  long size() {
    return size;
  }

  /** Adds the symbols from id {@code first} on. */
  void append(SymbolList symbols, int first) throws IOException {
    for (int from = first; from < symbols.size(); from += MAX_SYMBOLS_PER_CHUNK) {
      appendChunk(symbols, from, Math.min(symbols.size(), from + MAX_SYMBOLS_PER_CHUNK));
    }
  }

  synchronized void cutAt(long end) throws IOException {
    file.resize(end);
    size = end;
    syncedSize = Math.min(syncedSize, end);
    dirty = true;
  }

  void clear() throws IOException {
    cutAt(HEADER.length);
  }

  synchronized void sync() throws IOException {
    long end = size;
    if (dirty) {
      file.rewrite(syncedSize, end);
    }
    if (dirty || end > syncedSize) {
      dirty = true;
      file.sync();
      dirty = false;
      syncedSize = end;
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void appendChunk(SymbolList symbols, int from, int to) throws IOException {
    ByteWriter chunk = new ByteWriter();
    chunk.writeVarint(to - from);
    chunk.writeVarint(symbols.byteSize(from, to));
    symbols.writeEntries(from, to, chunk);
    chunk.writeInt(checksum(chunk.array(), chunk.size()));
    long start = size;
    file.write(start, chunk.array(), 0, chunk.size());
    size = start + chunk.size();
  }

  /** Adds the symbols of one chunk and returns its length, or 0 if there is no intact chunk. */
  private static int readChunk(DiskFile file, long position, SymbolList symbols)
      throws IOException {
    int left = (int) Math.min(file.size() - position, Integer.MAX_VALUE / 2);
    byte[] start = file.read(position, Math.min(left, MAX_CHUNK_PREFIX_BYTES));
    try {
      ByteReader prefix = new ByteReader(start, 0, start.length);
      int count = prefix.readCount("the number of symbols", left);
      int entryBytes = prefix.readCount("the size of a chunk", left);
      int checked = prefix.position() + entryBytes;
      int length = checked + Integer.BYTES;
      if (count == 0 || length > left) {
        return 0;
      }
      byte[] chunk = file.read(position, length);
      if (checksum(chunk, checked) != new ByteReader(chunk, checked, Integer.BYTES).readInt()) {
        return 0;
      }
      symbols.addEntries(chunk, prefix.position(), entryBytes, count);
      return length;
    } catch (ProtocolException malformed) {
      return 0;
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
