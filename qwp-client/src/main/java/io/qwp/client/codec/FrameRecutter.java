package io.qwp.client.codec;

import io.qwp.client.error.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Cuts an encoded frame into smaller ones, for a server with a lower cap. Not thread-safe. */
public final class FrameRecutter {
  private final FrameReader reader;

  /** Mirrors the reader's list, so that the pieces use the ids that the frame did. */
  private final SymbolInterner connectionSymbols = new SymbolInterner();

  public FrameRecutter(FrameReader reader) {
    this.reader = reader;
  }

  /**
   * Gives pieces that together have the frame's effect, as {@link FrameCutter#cut} does. They
   * define no symbols, and expect the connection to know the whole list.
   */
  public void recut(Frame frame, int maxFrameBytes, Consumer<Frame> pieces) {
    SymbolInterner symbols = frame.hasSymbolDelta() ? connectionSymbols : new SymbolInterner();
    if (frame.hasSymbolDelta()) {
      symbols.catchUpWith(reader.symbols());
    }
    List<TableBuffer> tables = restage(reader.tables(frame), symbols);
    FrameEncoder encoder =
        new FrameEncoder(frame.hasSymbolDelta(), (frame.flags() & Frame.FLAG_GORILLA) != 0);
    if (tables.isEmpty()) {
      encoder.begin(frame.isDeferred(), symbols.entries(), symbols.size(), symbols.size());
      pieces.accept(encoder.finish());
    } else {
      new FrameCutter(encoder)
          .cut(tables, symbols.size(), maxFrameBytes, frame.isDeferred(), pieces);
    }
  }

  private static List<TableBuffer> restage(List<TableBlock> blocks, SymbolInterner symbols) {
    List<TableBuffer> tables = new ArrayList<>();
    try {
      for (TableBlock block : blocks) {
        if (block.rowCount() > 0) {
          TableBuffer table = new TableBuffer(block.name(), symbols);
          RowCopier.copy(block, 0, block.rowCount(), table);
          tables.add(table);
        }
      }
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("a stored frame cannot be cut again: " + e.getMessage(), e);
    }
    return tables;
  }
}
