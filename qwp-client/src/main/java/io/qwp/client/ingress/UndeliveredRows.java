package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.internal.frames.BlockRows;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.types.UndeliveredRow;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The read-only list of undelivered rows that a caller gets back. It stores frames, and decodes
 * rows as they are read. Thread-safe.
 */
final class UndeliveredRows extends AbstractList<UndeliveredRow> {
  private record Part(Frame frame, IngressFrameReader reader, String reason) {}

  /** The parts, keyed by the index of their first row. */
  private final NavigableMap<Integer, Part> parts = new TreeMap<>();

  private int size;
  private @Nullable Part decoded;
  private List<TableBlock> blocks = List.of();

  /**
   * Adds a frame's rows. The frame's bytes must never change, and the caller must not use the
   * reader afterwards.
   */
  synchronized void add(Frame frame, IngressFrameReader reader, String reason) {
    int rows = reader.rowCount(frame);
    decoded = null;
    if (rows > 0) {
      parts.put(size, new Part(frame, reader, reason));
      size += rows;
    }
  }

  @Override
  public synchronized int size() {
    return size;
  }

  @Override
  public synchronized UndeliveredRow get(int index) {
    Objects.checkIndex(index, size);
    Map.Entry<Integer, Part> entry = Objects.requireNonNull(parts.floorEntry(index));
    Part part = entry.getValue();
    if (!part.equals(decoded)) {
      blocks = part.reader().tables(part.frame());
      decoded = part;
    }
    int row = index - entry.getKey();
    int block = 0;
    while (row >= blocks.get(block).rowCount()) {
      row -= blocks.get(block++).rowCount();
    }
    return BlockRows.toRow(blocks.get(block), row, part.reason());
  }
}
