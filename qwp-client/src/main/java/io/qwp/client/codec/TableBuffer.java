package io.qwp.client.codec;

import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.Utf8;
import io.qwp.client.internal.values.Names;
import io.qwp.client.types.QwpType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The staged rows of one table, column by column. Its memory is reused from frame to frame.
 *
 * <p>Append a row's values to the columns, then call {@link #commitRow} or {@link #cancelRow}. A
 * cancelled row leaves no value, symbol or column behind. Among the buffers that share an interner,
 * only one may have an open row. Not thread-safe.
 */
public final class TableBuffer {
  /** The name of the designated timestamp column. */
  public static final String DESIGNATED_TIMESTAMP = "";

  /** The most columns that a server accepts for one table. */
  public static final int MAX_COLUMNS = 2048;

  /** The most rows that a server accepts in one block. */
  public static final int MAX_BLOCK_ROWS = 1_000_000;

  /** The name's length, the row count and the column count. */
  private static final int BLOCK_OVERHEAD = 1 + 5 + 2;

  /** The name's length, the type, the null flag, and the longest prefix or extra offset. */
  private static final int COLUMN_OVERHEAD = 1 + 1 + 1 + 4;

  int rowCount;
  long valueBytes;

  private final String name;
  private final SymbolInterner symbols;
  private final int maxNameBytes;
  private final List<ColumnBuffer> columns = new ArrayList<>();

  /** Each column under its first spelling and under its folded name. */
  private final Map<String, ColumnBuffer> byName = new HashMap<>();

  private int schemaBytes;
  private int keptColumns;
  private long keptValueBytes;
  private @Nullable ColumnBuffer firstInRow;
  private @Nullable ColumnBuffer lastInRow;

  /**
   * Creates an empty buffer for the table {@code name}. Buffers whose frames go over one connection
   * must share {@code symbols}.
   */
  public TableBuffer(String name, SymbolInterner symbols) {
    this(name, symbols, Names.MAX_BYTES);
  }

  /**
   * Creates an empty buffer that refuses table and column names of more than {@code maxNameBytes}
   * bytes in UTF-8.
   */
  public TableBuffer(String name, SymbolInterner symbols, int maxNameBytes) {
    Names.checkTable(name, maxNameBytes);
    this.name = name;
    this.symbols = symbols;
    this.maxNameBytes = maxNameBytes;
    schemaBytes = BLOCK_OVERHEAD + Utf8.length(name);
  }

  /** Returns the name of the table. */
  public String name() {
    return name;
  }

  /** Returns the interner that gives this table's symbols their ids. */
  public SymbolInterner symbols() {
    return symbols;
  }

  /** Returns the number of rows that {@link #commitRow} has ended. */
  public int rowCount() {
    return rowCount;
  }

  /** Returns the number of columns, the designated timestamp included. */
  public int columnCount() {
    return columns.size();
  }

  /**
   * Returns an upper bound of the encoded size in bytes. It includes the open row, but no symbol
   * dictionary.
   */
  public long size() {
    return schemaBytes + valueBytes + (long) columns.size() * (rowCount / Byte.SIZE + 1);
  }

  /** Returns the same bound for a block that holds only the open row. */
  @Internal
  public long openRowSize() {
    return schemaBytes + valueBytes - keptValueBytes + columns.size();
  }

  /**
   * Returns the column with this name, ignoring case, and declares it if it is new. The column
   * stays valid for the buffer's lifetime.
   *
   * @throws IllegalArgumentException if the name is illegal, or the column has another type
   */
  public ColumnBuffer column(String columnName, QwpType type) {
    ColumnBuffer column = byName.get(Names.fold(columnName));
    if (column == null) {
      column = add(columnName, type);
    } else if (column.type != type) {
      throw typeClash(column, type);
    }
    keptColumns = columns.size();
    return column;
  }

  /** Declares a decimal column with its scale, or a geohash column with its bits. */
  public ColumnBuffer column(String columnName, QwpType type, int parameter) {
    ColumnBuffer column = column(columnName, type);
    column.setParameter(parameter);
    return column;
  }

  /**
   * Finds or adds a column for the open row. The result is valid while it {@linkplain
   * ColumnBuffer#belongsTo belongs} to this table. An existing column with no staged value changes
   * to the new type. If rows set their columns in the same order, no hash lookup is needed.
   */
  @Internal
  public ColumnBuffer rowColumn(String columnName, QwpType type) {
    ColumnBuffer column = lastInRow == null ? firstInRow : lastInRow.successor;
    if (column == null || !column.name().equals(columnName) || column.type != type) {
      column = findForRow(columnName, type);
      if (lastInRow == null) {
        firstInRow = column;
      } else {
        lastInRow.successor = column;
      }
    }
    lastInRow = column;
    return column;
  }

  /**
   * Returns the column whose name in lower case is {@code foldedName}, or null if there is none.
   */
  @Internal
  public @Nullable ColumnBuffer find(String foldedName) {
    return byName.get(foldedName);
  }

  /** Ends the open row. Columns that got no value are NULL in it. */
  public void commitRow() {
    rowCount++;
    keptValueBytes = valueBytes;
    keptColumns = columns.size();
    lastInRow = null;
    symbols.keep();
  }

  /** Discards the open row, with any symbols and columns that only it added. */
  public void cancelRow() {
    while (columns.size() > keptColumns) {
      ColumnBuffer dropped = columns.remove(columns.size() - 1);
      dropped.holder = null;
      byName.remove(dropped.name());
      byName.remove(Names.fold(dropped.name()));
      schemaBytes -= COLUMN_OVERHEAD + Utf8.length(dropped.name());
      forgetOrder();
    }
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).cancelRow();
    }
    valueBytes = keptValueBytes;
    lastInRow = null;
    symbols.dropUnkept();
  }

  /** Drops all rows, and keeps the columns. Call it between rows. */
  public void clear() {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).clear();
    }
    rowCount = 0;
    valueBytes = 0;
    keptValueBytes = 0;
  }

  /**
   * Writes a table block. A column with only NULLs is left out, so that the server does not create
   * it with a type that was never used.
   */
  void write(int fromRow, int toRow, FrameEncoder encoder, ByteWriter out) {
    int present = 0;
    for (int i = 0; i < columns.size(); i++) {
      present += columns.get(i).hasValues(fromRow, toRow) ? 1 : 0;
    }
    out.writeString(name);
    out.writeVarint(toRow - fromRow);
    out.writeVarint(present);
    for (int i = 0; i < columns.size(); i++) {
      ColumnBuffer column = columns.get(i);
      if (column.hasValues(fromRow, toRow)) {
        out.writeString(column.name());
        out.writeByte(column.type.code());
      }
    }
    for (int i = 0; i < columns.size(); i++) {
      ColumnBuffer column = columns.get(i);
      if (column.hasValues(fromRow, toRow)) {
        column.write(fromRow, toRow, encoder, out);
      }
    }
  }

  private ColumnBuffer findForRow(String columnName, QwpType type) {
    ColumnBuffer column = byName.get(columnName);
    if (column == null) {
      column = byName.get(Names.fold(columnName));
    }
    if (column == null) {
      return add(columnName, type);
    }
    if (column.type == type || (column.type.isTimestamp() && type.isTimestamp())) {
      return column;
    }
    if (!column.isEmpty()) {
      throw typeClash(column, type);
    }
    ColumnBuffer replacement = register(column.name(), type);
    column.holder = null;
    columns.set(columns.indexOf(column), replacement);
    forgetOrder();
    return replacement;
  }

  private ColumnBuffer add(String columnName, QwpType type) {
    if (columns.size() == MAX_COLUMNS) {
      throw new IllegalArgumentException("a table has at most " + MAX_COLUMNS + " columns");
    }
    ColumnBuffer column = register(columnName, type);
    columns.add(column);
    schemaBytes += COLUMN_OVERHEAD + Utf8.length(columnName);
    return column;
  }

  private ColumnBuffer register(String columnName, QwpType type) {
    if (!columnName.equals(DESIGNATED_TIMESTAMP) || !type.isTimestamp()) {
      Names.checkColumn(columnName, maxNameBytes);
    }
    ColumnBuffer column = ColumnBuffer.create(this, columnName, type);
    byName.put(columnName, column);
    byName.put(Names.fold(columnName), column);
    return column;
  }

  private void forgetOrder() {
    firstInRow = null;
    for (ColumnBuffer column : columns) {
      column.successor = null;
    }
  }

  private static IllegalArgumentException typeClash(ColumnBuffer column, QwpType type) {
    return new IllegalArgumentException(
        "column '%s' is staged as %s, so it cannot take a %s"
            .formatted(column.name(), column.type, type));
  }
}
