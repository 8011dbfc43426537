package io.qwp.client.sender.internal;

import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.internal.values.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The batch that a sender is filling: rows of any number of tables, and their new symbols. */
public final class StagedRows {
  private static final long MAX_RETAINED_BYTES = 64 << 20;

  /**
   * The overhead counted for each retained table, so that many small tables also reach the limit.
   */
  private static final long TABLE_ALLOWANCE = 4096;

  private final SymbolInterner symbols = new SymbolInterner();
  private final boolean deltaSymbols;
  private final int maxNameBytes;

  /** Each table under its first spelling and under its folded name. */
  private final Map<String, StagedTable> byName = new HashMap<>();

  private final List<StagedTable> inBatch = new ArrayList<>();
  private final List<StagedTable> inTransaction = new ArrayList<>();
  private @Nullable StagedTable latest;
  private int symbolStart;
  private int rowCount;
  private long tableBytes;
  private long byteSize;
  private long retainedBytes;

  /** Without delta symbols, the interner starts afresh with each batch. */
  public StagedRows(boolean deltaSymbols, int maxNameBytes) {
    this.deltaSymbols = deltaSymbols;
    this.maxNameBytes = maxNameBytes;
  }

  public int rowCount() {
    return rowCount;
  }

  /** An upper bound of the batch as one frame, new symbols included; 0 with no rows. */
  public long byteSize() {
    return byteSize;
  }

  /** The tables that have rows, in order of first use. */
  public List<TableBuffer> tables() {
    List<TableBuffer> tables = new ArrayList<>(inBatch.size());
    for (StagedTable table : inBatch) {
      tables.add(table.buffer);
    }
    return tables;
  }

  /** Empties the batch after it has been sent and committed. */
  public void markCommitted() {
    markSent();
    endTransaction();
  }

  /** Empties the batch without sending it, and forgets its new symbols. */
  public void discard() {
    symbols.truncate(symbolStart);
    clearBatch();
  }

  SymbolInterner symbols() {
    return symbols;
  }

  /** The id of the first symbol that no frame has defined yet. */
  int symbolStart() {
    return symbolStart;
  }

  /** Numbers symbols as this list does. The batch must be empty. */
  void restartSymbols(SymbolList known) {
    symbols.clear();
    if (deltaSymbols) {
      symbols.catchUpWith(known);
    }
    symbolStart = symbols.size();
  }

  StagedTable table(String name) {
    StagedTable table = latest;
    if (table == null || !table.buffer.name().equals(name)) {
      table = find(name);
      latest = table;
    }
    return table;
  }

  /** What {@link #byteSize()} becomes if the table's open row is committed. */
  long byteSizeWith(StagedTable open) {
    return FrameEncoder.OVERHEAD
        + tableBytes
        + (open.buffer.size() - open.countedBytes)
        + symbols.bytesFrom(symbolStart);
  }

  /**
   * Commits the table's open row. {@code newByteSize} is the result of {@link #byteSizeWith}, which
   * need not be computed again.
   */
  void commitRow(StagedTable table, long newByteSize) {
    if (table.buffer.rowCount() == 0) {
      inBatch.add(table);
    }
    long size = table.buffer.size();
    table.buffer.commitRow();
    tableBytes += size - table.countedBytes;
    table.countedBytes = size;
    byteSize = newByteSize;
    rowCount++;
  }

  void cancelRow(StagedTable table) {
    long size = table.buffer.size();
    table.buffer.cancelRow();
    notePeak(table, size);
    // Forget a table that only this row used, so that a later row can spell its name in
    // another letter case.
    if (table.buffer.columnCount() == 0 && table.buffer.rowCount() == 0 && table.sentRows == 0) {
      byName.remove(table.buffer.name());
      byName.remove(Names.fold(table.buffer.name()));
      retainedBytes -= TABLE_ALLOWANCE + table.peakBytes;
      latest = null;
    }
  }

  /** Empties the batch after it has been sent as part of the open transaction. */
  void markSent() {
    for (StagedTable table : inBatch) {
      if (table.sentRows == 0) {
        inTransaction.add(table);
      }
      table.sentRows += table.buffer.rowCount();
    }
    clearBatch();
    if (!deltaSymbols) {
      symbols.clear();
    }
    symbolStart = symbols.size();
  }

  /** The rows that the open transaction has sent, over all tables. */
  long sentRows() {
    return inTransaction.stream().mapToLong(table -> table.sentRows).sum();
  }

  long mostSentRowsOfOneTable() {
    return inTransaction.stream().mapToLong(table -> table.sentRows).max().orElse(0);
  }

  /** Forgets the rows that were sent, and lets the buffers go if they have grown too many. */
  void endTransaction() {
    for (StagedTable table : inTransaction) {
      table.sentRows = 0;
    }
    inTransaction.clear();
    if (retainedBytes > MAX_RETAINED_BYTES && rowCount == 0) {
      byName.clear();
      latest = null;
      retainedBytes = 0;
    }
  }

  private StagedTable find(String name) {
    StagedTable table = byName.get(name);
    if (table == null) {
      table = byName.get(Names.fold(name));
    }
    if (table == null) {
      table = new StagedTable(new TableBuffer(name, symbols, maxNameBytes));
      byName.put(name, table);
      byName.put(Names.fold(name), table);
      retainedBytes += TABLE_ALLOWANCE;
    }
    return table;
  }

  private void clearBatch() {
    for (StagedTable table : inBatch) {
      notePeak(table, table.countedBytes);
      table.countedBytes = 0;
      table.buffer.clear();
    }
    inBatch.clear();
    rowCount = 0;
    tableBytes = 0;
    byteSize = 0;
  }

  private void notePeak(StagedTable table, long size) {
    if (size > table.peakBytes) {
      retainedBytes += size - table.peakBytes;
      table.peakBytes = size;
    }
  }
}
