package io.qwp.client.codec;

import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteWriter;
import java.util.Objects;

/**
 * Turns table buffers into frames. Every frame is a view of one reused array, and is valid until
 * the next one begins. Not thread-safe.
 */
public final class FrameEncoder {
  /** The maximum size of the parts of a frame that are neither a table block nor a symbol. */
  @Internal
  public static final int OVERHEAD =
      Frame.HEADER_BYTES + 2 * ByteWriter.varintSize(SymbolList.MAX_SIZE);

  @Internal public static final int MAX_TABLES = 0xFFFF;

  private final boolean deltaSymbols;
  private final boolean gorilla;
  private final ByteWriter out = new ByteWriter();
  private final ColumnDictionaryWriter columnDictionary = new ColumnDictionaryWriter();
  private int tableCount;

  /** Creates an encoder that uses the connection's symbol dictionary and compresses timestamps. */
  public FrameEncoder() {
    this(true, true);
  }

  /**
   * Chooses the encodings.
   *
   * @param deltaSymbols whether symbols use the connection's dictionary, or one in each column
   * @param gorilla whether timestamps are compressed where that is possible
   */
  public FrameEncoder(boolean deltaSymbols, boolean gorilla) {
    this.deltaSymbols = deltaSymbols;
    this.gorilla = gorilla;
  }

  /**
   * Encodes a table's committed rows as one frame, which also defines the symbols from id {@code
   * symbolStart} on. A deferred frame does not commit.
   */
  public Frame encode(TableBuffer table, int symbolStart, boolean deferred) {
    begin(deferred, table.symbols().entries(), symbolStart, table.symbols().size());
    addRows(table, 0, table.rowCount());
    return finish();
  }

  /** Starts a frame that defines the symbols with ids from {@code from} up to {@code to}. */
  public void begin(boolean deferred, SymbolList symbols, int from, int to) {
    out.clear();
    tableCount = 0;
    Frame.writeHeader(
        out,
        (deferred ? Frame.FLAG_DEFER_COMMIT : 0)
            | (gorilla ? Frame.FLAG_GORILLA : 0)
            | (deltaSymbols ? Frame.FLAG_DELTA_SYMBOLS : 0));
    if (deltaSymbols) {
      out.writeVarint(from);
      out.writeVarint(to - from);
      symbols.writeEntries(from, to, out);
    }
  }

  /** Adds the rows from {@code fromRow} up to {@code toRow}, in as many blocks as they need. */
  public void addRows(TableBuffer table, int fromRow, int toRow) {
    Objects.checkFromToIndex(fromRow, toRow, table.rowCount());
    int row = fromRow;
    do {
      int end = row + Math.min(toRow - row, TableBuffer.MAX_BLOCK_ROWS);
      addBlock(table, row, end);
      row = end;
    } while (row < toRow);
  }

  /**
   * Ends the frame that {@link #begin} started. The frame is valid until this encoder starts the
   * next one.
   */
  public Frame finish() {
    out.putShort(Frame.TABLE_COUNT_OFFSET, tableCount);
    out.putInt(Frame.PAYLOAD_LENGTH_OFFSET, out.size() - Frame.HEADER_BYTES);
    return new Frame(out.array(), 0, out.size());
  }

  /**
   * Returns whether the table's open row can be sent in frames of this size. The caller must then
   * commit or cancel the row. The row's new symbols can be sent in earlier frames, so each of them
   * only has to fit a frame by itself.
   */
  @Internal
  public boolean fitsOpenRow(TableBuffer table, int maxFrameBytes) {
    SymbolInterner symbols = table.symbols();
    long symbolBytes = (OVERHEAD + (long) symbols.longest()) * table.columnCount();
    if (OVERHEAD + table.openRowSize() + symbolBytes <= maxFrameBytes) {
      return true;
    }
    if (table.openRowSize() > 2L * Frame.MAX_BYTES) {
      return false;
    }
    for (int id = symbols.keptSize(); deltaSymbols && id < symbols.size(); id++) {
      if (OVERHEAD + symbols.entries().byteSize(id, id + 1) > maxFrameBytes) {
        return false;
      }
    }
    // The varint for the delta's first id can grow with later rows, so assume its longest
    // form.
    begin(false, symbols.entries(), 0, 0);
    int blockStart = out.size();
    addBlock(table, table.rowCount(), table.rowCount() + 1);
    return (deltaSymbols ? OVERHEAD : Frame.HEADER_BYTES) + out.size() - blockStart
        <= maxFrameBytes;
  }

  /**
   * The same check with a fast path: {@code batchBytes} is an upper bound of the whole batch, and
   * if that fits, so does the row.
   */
  @Internal
  public boolean fitsOpenRow(TableBuffer table, long batchBytes, int maxFrameBytes) {
    return (deltaSymbols && batchBytes <= maxFrameBytes) || fitsOpenRow(table, maxFrameBytes);
  }

  @Internal
  public boolean deltaSymbols() {
    return deltaSymbols;
  }

  boolean gorilla() {
    return gorilla;
  }

  ColumnDictionaryWriter columnDictionary() {
    return columnDictionary;
  }

  private void addBlock(TableBuffer table, int fromRow, int toRow) {
    if (tableCount == MAX_TABLES) {
      throw new IllegalStateException("a frame holds at most " + MAX_TABLES + " table blocks");
    }
    table.write(fromRow, toRow, this, out);
    tableCount++;
  }
}
