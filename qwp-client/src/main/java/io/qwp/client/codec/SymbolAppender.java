package io.qwp.client.codec;

import io.qwp.client.types.QwpType;

/** Holds each symbol as its id in the table's interner. */
final class SymbolAppender extends ColumnBuffer {
  private static final int MAX_ID_BYTES = ByteWriter.varintSize(SymbolList.MAX_SIZE);

  private final SymbolInterner symbols;
  private final RecentStrings recent;

  SymbolAppender(TableBuffer table, String name) {
    super(table, name, QwpType.SYMBOL);
    symbols = table.symbols();
    recent = symbols.cacheForColumn();
  }

  @Override
  public void appendBytes(byte[] source, int offset, int length) {
    if (!isSet()) {
      appendId(symbols.idOf(source, offset, length));
    }
  }

  @Override
  public void appendText(CharSequence text) {
    if (!isSet()) {
      appendId(symbols.idOf(text, recent));
    }
  }

  private void appendId(int id) {
    if (begin(symbols.size() <= 0x80 ? 1 : MAX_ID_BYTES)) {
      values.writeInt(id);
    }
  }

  @Override
  void truncateValues(int count) {
    values.truncate(count * Integer.BYTES);
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    if (encoder.deltaSymbols()) {
      writeIds(values.array(), from, to, out);
    } else {
      encoder.columnDictionary().write(symbols.entries(), values.array(), from, to, out);
    }
  }

  /** Writes a range of 32-bit ids as varints. */
  static void writeIds(byte[] ids, int from, int to, ByteWriter out) {
    int at = out.claim((to - from) * MAX_ID_BYTES + 1);
    byte[] target = out.array();
    if (areAllOneByte(ids, from, to)) {
      for (int i = from; i < to; i++) {
        target[at + i - from] = ids[i * Integer.BYTES];
      }
      out.truncate(at + to - from);
      return;
    }
    for (int i = from; i < to; i++) {
      int id = LittleEndian.getInt(ids, i * Integer.BYTES);
      // No branches, because ids on both sides of a length boundary come in any order.
      int hasSecond = (0x7F - id) >>> 31;
      int hasThird = (0x3FFF - id) >>> 31;
      int groups = (id & 0x7F) | ((id & 0x3F80) << 1) | ((id & 0x1FC000) << 2);
      LittleEndian.putInt(target, at, groups | (hasSecond << 7) | (hasThird << 15));
      at += 1 + hasSecond + hasThird;
    }
    out.truncate(at);
  }

  private static boolean areAllOneByte(byte[] ids, int from, int to) {
    for (int i = from; i < to; i++) {
      if (LittleEndian.getInt(ids, i * Integer.BYTES) >= 0x80) {
        return false;
      }
    }
    return true;
  }
}
