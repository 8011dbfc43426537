package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.columns.RecentStrings;
import io.qwp.client.types.QwpType;
import java.util.Arrays;

/** Holds each symbol as its id in the table's interner. */
final class SymbolAppender extends ColumnBuffer {
  private static final int MAX_ID_BYTES = ByteWriter.varintSize(SymbolList.MAX_SIZE);

  private final SymbolInterner symbols;
  private final RecentStrings recent;
  private int[] ids = new int[16];
  private int count;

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
      int id = text instanceof String string ? recent.idOfSame(string) : RecentStrings.MISSING;
      appendId(id != RecentStrings.MISSING ? id : symbols.idOf(text, recent));
    }
  }

  private void appendId(int id) {
    if (begin(symbols.size() <= 0x80 ? 1 : MAX_ID_BYTES)) {
      if (count == ids.length) {
        ids = Arrays.copyOf(ids, 2 * count);
      }
      ids[count++] = id;
    }
  }

  @Override
  void truncateValues(int kept) {
    count = kept;
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    if (encoder.deltaSymbols()) {
      writeIds(ids, from, to, out);
    } else {
      encoder.columnDictionary().write(symbols.entries(), ids, from, to, out);
    }
  }

  /** Writes a range of ids as varints. */
  static void writeIds(int[] ids, int from, int to, ByteWriter out) {
    int at = out.claim((to - from) * MAX_ID_BYTES + 1);
    byte[] target = out.array();
    int allBits = 0;
    for (int i = from; i < to; i++) {
      allBits |= ids[i];
    }
    if (allBits < 0x80) {
      for (int i = from; i < to; i++) {
        target[at + i - from] = (byte) ids[i];
      }
      out.truncate(at + to - from);
      return;
    }
    for (int i = from; i < to; i++) {
      int id = ids[i];
      // This is branch-free because one-byte and two-byte ids alternate unpredictably.
      int hasSecond = (0x7F - id) >>> 31;
      int hasThird = (0x3FFF - id) >>> 31;
      int groups = (id & 0x7F) | ((id & 0x3F80) << 1) | ((id & 0x1FC000) << 2);
      LittleEndian.putInt(target, at, groups | (hasSecond << 7) | (hasThird << 15));
      at += 1 + hasSecond + hasThird;
    }
    out.truncate(at);
  }
}
