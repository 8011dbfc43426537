package io.qwp.client.codec;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import java.util.Arrays;
import java.util.Objects;

/**
 * The symbols of an ingress connection in order of id, stored in wire format: a varint length, then
 * UTF-8.
 *
 * <p>An id never changes its meaning once it has been sent. To reset the dictionary, use a new list
 * and a new connection. One thread adds symbols, and any thread may read them.
 */
public final class SymbolList {
  /** The most symbols that a server accepts on one connection. */
  public static final int MAX_SIZE = 2_000_000;

  private final ByteWriter entries = new ByteWriter();

  /** Entry {@code id} lies between {@code bounds[id]} and {@code bounds[id + 1]}. */
  private int[] bounds = new int[16];

  private volatile int size;

  /** Returns the number of symbols, which is also the id of the next one. */
  public int size() {
    return size;
  }

  /** Appends a symbol and returns its id. */
  public synchronized int add(byte[] utf8, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, utf8.length);
    int id = size;
    if (id == MAX_SIZE) {
      throw new SizeLimitException(
          SizeLimitException.Limit.DICTIONARY,
          "a connection holds at most %d distinct symbols; commit more often, or use VARCHAR"
              .formatted(MAX_SIZE));
    }
    if (id + 1 == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    entries.writeVarint(length);
    entries.writeBytes(utf8, offset, length);
    bounds[id + 1] = entries.size();
    size = id + 1;
    return id;
  }

  /** Appends {@code count} entries that are in wire format. If one is malformed, none is added. */
  public void addEntries(byte[] source, int offset, int length, int count) {
    addAll(new ByteReader(source, offset, length), count);
  }

  /**
   * Appends those symbols of the frame's dictionary delta that this list lacks. If it throws, none
   * is added.
   *
   * @throws ProtocolException if the delta is malformed, leaves a gap or redefines an id
   */
  public synchronized void addDelta(Frame frame) {
    if (!frame.hasSymbolDelta()) {
      return;
    }
    ByteReader in = frame.payload();
    int start = Frame.readSymbolCount(in);
    int end = start + Frame.readSymbolCount(in);
    if (start > size) {
      throw new ProtocolException(
          "a frame's symbols start at id %d, but only %d are known".formatted(start, size));
    }
    for (int id = start; id < Math.min(end, size); id++) {
      int offset = in.skip(in.readVarint());
      if (!matches(id, in.array(), offset, in.position() - offset)) {
        throw new ProtocolException("a frame gives symbol id " + id + " a second meaning");
      }
    }
    addAll(in, end - size);
  }

  /** Writes the entries with ids from {@code from} up to, but not including, {@code to}. */
  @Internal
  public synchronized void writeEntries(int from, int to, ByteWriter out) {
    int length = byteSize(from, to);
    out.writeBytes(entries.array(), bounds[from], length);
  }

  /**
   * Returns the size in wire format of the entries with ids from {@code from} up to, but not
   * including, {@code to}.
   */
  public synchronized int byteSize(int from, int to) {
    Objects.checkFromToIndex(from, to, size);
    return bounds[to] - bounds[from];
  }

  /** Removes the symbols from {@code newSize} on. They must not have been sent to a server. */
  public synchronized void truncate(int newSize) {
    entries.truncate(byteSize(0, newSize));
    size = newSize;
  }

  // The methods below take no lock: only the thread that adds may call them.

  byte[] array() {
    return entries.array();
  }

  int bytesFrom(int id) {
    return entries.size() - bounds[id];
  }

  int valueOffset(int id) {
    byte[] bytes = entries.array();
    int at = bounds[id];
    while (bytes[at] < 0) {
      at++;
    }
    return at + 1;
  }

  int valueLength(int id) {
    return bounds[id + 1] - valueOffset(id);
  }

  boolean matches(int id, byte[] utf8, int offset, int length) {
    return Arrays.equals(
        entries.array(), valueOffset(id), bounds[id + 1], utf8, offset, offset + length);
  }

  private synchronized void addAll(ByteReader in, int count) {
    int before = size;
    try {
      for (int i = 0; i < count; i++) {
        int offset = in.skip(in.readVarint());
        add(in.array(), offset, in.position() - offset);
      }
    } catch (RuntimeException e) {
      truncate(before);
      throw e;
    }
  }
}
