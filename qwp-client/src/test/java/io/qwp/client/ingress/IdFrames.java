package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.types.QwpType;

/** Frames of table {@code t} over one dictionary. Each row has the next id, and it as a symbol. */
final class IdFrames {
  private final SymbolInterner symbols = new SymbolInterner();
  private long nextId;

  long nextId() {
    return nextId;
  }

  SymbolList symbols() {
    return symbols.entries();
  }

  Frame committed(int rows) {
    return frame(rows, false);
  }

  Frame deferred(int rows) {
    return frame(rows, true);
  }

  private Frame frame(int rows, boolean deferred) {
    int symbolStart = symbols.size();
    TableBuffer table = new TableBuffer("t", symbols);
    for (int i = 0; i < rows; i++, nextId++) {
      table.rowColumn("id", QwpType.LONG).appendLong(nextId);
      table.rowColumn("s", QwpType.SYMBOL).appendText("s" + nextId % 97);
      table.commitRow();
    }
    return new FrameEncoder().encode(table, symbolStart, deferred);
  }
}
