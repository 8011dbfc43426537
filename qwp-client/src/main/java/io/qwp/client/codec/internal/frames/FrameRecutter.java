package io.qwp.client.codec.internal.frames;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.ProtocolException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Splits an encoded frame into smaller ones, for a server with a lower size limit. Not thread-safe.
 */
public final class FrameRecutter {
  private final IngressFrameReader reader;

  /**
   * A copy of the reader's symbol list, so that the pieces use the same ids as the original frame.
   */
  private final SymbolInterner connectionSymbols = new SymbolInterner();

  public FrameRecutter(IngressFrameReader reader) {
    this.reader = reader;
  }

  /**
   * Splits a frame into pieces that together have the same effect, as {@link FrameCutter#cut} does.
   * The pieces define no symbols, so the connection must already know the whole list.
   */
  public void recut(Frame frame, int maxFrameBytes, Consumer<Frame> pieces) {
    recut(frame, new BitSet(), maxFrameBytes, pieces);
  }

  /**
   * Returns the frame without the given rows. Rows are numbered consecutively across its blocks.
   */
  public Frame without(Frame frame, BitSet rows) {
    List<Frame> whole = new ArrayList<>(1);
    recut(frame, rows, Integer.MAX_VALUE, whole::add);
    if (whole.size() > 1) {
      throw new ProtocolException("a stored frame has too many tables to be encoded again");
    }
    return whole.get(0);
  }

  private void recut(Frame frame, BitSet omitted, int maxFrameBytes, Consumer<Frame> pieces) {
    SymbolInterner symbols = frame.hasSymbolDelta() ? connectionSymbols : new SymbolInterner();
    if (frame.hasSymbolDelta()) {
      symbols.catchUpWith(reader.symbols());
    }
    List<TableBuffer> tables = restage(reader.tables(frame), omitted, symbols);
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

  private static List<TableBuffer> restage(
      List<TableBlock> blocks, BitSet omitted, SymbolInterner symbols) {
    List<TableBuffer> tables = new ArrayList<>();
    try {
      int index = 0;
      for (TableBlock block : blocks) {
        TableBuffer table = new TableBuffer(block.name(), symbols, Integer.MAX_VALUE);
        for (int row = 0; row < block.rowCount(); row++) {
          if (!omitted.get(index++)) {
            RowCopier.copy(block, row, row + 1, table);
          }
        }
        if (table.rowCount() > 0) {
          tables.add(table);
        }
      }
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("a stored frame cannot be cut again: " + e.getMessage(), e);
    }
    return tables;
  }
}
