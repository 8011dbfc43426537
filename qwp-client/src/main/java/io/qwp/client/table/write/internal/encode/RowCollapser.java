package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.frames.RowCopier;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Drops staged rows of current-state tables that a later row with the same key replaces. Rows are
 * checked before this, so a bad update leaves the key's last good row in place.
 */
final class RowCollapser<T> {
  /** The memory that staged rows and their keys may take. */
  static final int MAX_BYTES = 24 << 20;

  /** About what a map's entry, a key's buffer and a row's number take. */
  private static final int ENTRY_BYTES = 128;

  private final Function<T, ByteBuffer> keys;
  private final FrameEncoder encoder = new FrameEncoder(true, false);

  /** For each table, the last staged row of each key. */
  private final Map<TableAppender, Map<ByteBuffer, int[]>> lastRows = new HashMap<>();

  private long keyBytes;

  RowCollapser(WriteSpec<T> spec) {
    keys = spec.newKeyReader();
  }

  /** The element is about to become the table's next staged row. */
  void add(TableAppender table, T element) {
    ByteBuffer key = keys.apply(element);
    Map<ByteBuffer, int[]> rows = lastRows.computeIfAbsent(table, unused -> new HashMap<>());
    int[] row = rows.get(key);
    if (row == null) {
      rows.put(key, new int[] {table.buffer().rowCount()});
      keyBytes += ENTRY_BYTES + key.capacity();
    } else {
      row[0] = table.buffer().rowCount();
    }
  }

  /** About how much memory the keys take. */
  long keyBytes() {
    return keyBytes;
  }

  /** Leaves the last row of each key, in the order in which they came. */
  void collapse() {
    lastRows.forEach(
        (table, rows) -> {
          if (rows.size() < table.buffer().rowCount()) {
            collapse(table, rows);
          }
        });
  }

  void clear() {
    lastRows.clear();
    keyBytes = 0;
  }

  private void collapse(TableAppender table, Map<ByteBuffer, int[]> rows) {
    TableBuffer buffer = table.buffer();
    BitSet kept = new BitSet(buffer.rowCount());
    rows.values().forEach(row -> kept.set(row[0]));
    int[] renumbered = new int[buffer.rowCount()];
    List<TableBlock> blocks =
        new IngressFrameReader(buffer.symbols().entries()).tables(encoder.encode(buffer, 0, true));
    table.clear();
    int first = 0;
    for (TableBlock block : blocks) {
      int end = first + block.rowCount();
      for (int row = kept.nextSetBit(first);
          row >= 0 && row < end;
          row = kept.nextSetBit(row + 1)) {
        renumbered[row] = buffer.rowCount();
        RowCopier.copy(block, row - first, row - first + 1, buffer);
      }
      first = end;
    }
    rows.values().forEach(row -> row[0] = renumbered[row[0]]);
  }
}
