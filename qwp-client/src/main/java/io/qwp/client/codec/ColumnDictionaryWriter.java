package io.qwp.client.codec;

import java.util.Arrays;

/** Writes a SYMBOL column with a dictionary of its own, for frames that must stand alone. */
final class ColumnDictionaryWriter {
  private final ByteWriter entries = new ByteWriter();
  private final ByteWriter localIds = new ByteWriter();

  /** By interned id: the id within the column plus 1, or 0. All 0 between calls. */
  private int[] assigned = new int[0];

  void write(SymbolList symbols, byte[] ids, int from, int to, ByteWriter out) {
    if (assigned.length < symbols.size()) {
      assigned = Arrays.copyOf(assigned, 2 * symbols.size());
    }
    entries.clear();
    localIds.clear();
    int count = 0;
    for (int i = from; i < to; i++) {
      int id = LittleEndian.getInt(ids, i * Integer.BYTES);
      if (assigned[id] == 0) {
        assigned[id] = ++count;
        symbols.writeEntries(id, id + 1, entries);
      }
      localIds.writeInt(assigned[id] - 1);
    }
    for (int i = from; i < to; i++) {
      assigned[LittleEndian.getInt(ids, i * Integer.BYTES)] = 0;
    }
    out.writeVarint(count);
    out.writeBytes(entries.array(), 0, entries.size());
    SymbolAppender.writeIds(localIds.array(), 0, to - from, out);
  }
}
