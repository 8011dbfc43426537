package io.qwp.client.codec.internal.frames;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolDictionary;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.messages.IngressDecoder;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * Decodes the rows of frames that share one symbol list. The frames may come in any order. Not
 * thread-safe.
 */
public final class IngressFrameReader {
  private final SymbolList symbols;
  private final IngressDecoder decoder = new IngressDecoder();

  public IngressFrameReader(SymbolList symbols) {
    this.symbols = symbols;
  }

  public SymbolList symbols() {
    return symbols;
  }

  /** Decodes a frame. The views are valid for as long as the frame is. */
  public List<TableBlock> tables(Frame frame) {
    SymbolDictionary dictionary = decoder.dictionary();
    int start = frame.symbolStart();
    if (dictionary.size() < start && start <= symbols.size()) {
      ByteWriter missing = new ByteWriter();
      symbols.writeEntries(dictionary.size(), start, missing);
      ByteReader entries = new ByteReader(missing.array(), 0, missing.size());
      while (entries.remaining() > 0) {
        dictionary.add(entries.readBytes());
      }
    }
    return decoder.decode(frame.array(), frame.offset(), frame.length()).tables();
  }

  /**
   * Reports the table and row count of each block. For a frame with one block, only the header is
   * read.
   */
  public void countRows(Frame frame, ObjIntConsumer<String> blocks) {
    if (frame.tableCount() > 1) {
      tables(frame).forEach(block -> blocks.accept(block.name(), block.rowCount()));
    } else if (frame.tableCount() == 1) {
      ByteReader in = frame.payload();
      if (frame.hasSymbolDelta()) {
        Frame.readSymbolCount(in);
        for (int left = Frame.readSymbolCount(in); left > 0; left--) {
          in.skip(in.readVarint());
        }
      }
      blocks.accept(in.readString(), in.readCount("the row count", Integer.MAX_VALUE));
    }
  }

  /** The rows of all the frame's blocks. */
  public int rowCount(Frame frame) {
    int[] total = {0};
    countRows(frame, (table, rows) -> total[0] += rows);
    return total[0];
  }
}
