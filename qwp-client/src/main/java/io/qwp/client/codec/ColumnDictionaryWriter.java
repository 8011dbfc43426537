package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import java.util.Arrays;

/**
 * Writes a SYMBOL column with its own dictionary, for frames that cannot rely on the connection's
 * dictionary.
 */
final class ColumnDictionaryWriter {
  private final ByteWriter entries = new ByteWriter();
  private int[] localIds = new int[0];

  /**
   * Maps an interned id to its id in the column plus 1, or to 0 if the column does not use it. It
   * is cleared after each call.
   */
  private int[] assigned = new int[0];

  void write(SymbolList symbols, int[] ids, int from, int to, ByteWriter out) {
    if (assigned.length < symbols.size()) {
      assigned = Arrays.copyOf(assigned, 2 * symbols.size());
    }
    if (localIds.length < to - from) {
      localIds = new int[2 * (to - from)];
    }
    entries.clear();
    int count = 0;
    for (int i = from; i < to; i++) {
      int id = ids[i];
      if (assigned[id] == 0) {
        assigned[id] = ++count;
        symbols.writeEntries(id, id + 1, entries);
      }
      localIds[i - from] = assigned[id] - 1;
    }
    for (int i = from; i < to; i++) {
      assigned[ids[i]] = 0;
    }
    out.writeVarint(count);
    out.writeBytes(entries.array(), 0, entries.size());
    SymbolAppender.writeIds(localIds, 0, to - from, out);
  }
}
