package io.qwp.client.codec;

import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.columns.NullBitmap;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The staged values of one column of a {@link TableBuffer}.
 *
 * <p>An append sets the column in the table's open row. The first value in a row wins, and a column
 * that gets none is NULL. A value that the column cannot hold is an {@link
 * IllegalArgumentException}, after which the row should be cancelled.
 */
public abstract class ColumnBuffer {
  final TableBuffer table;

  QwpType type;

  /**
   * The column that the previous row set after this one. It is the first guess for the next lookup
   * by name.
   */
  @Nullable ColumnBuffer successor;

  /** The owning table, or null once the table has dropped or replaced this column. */
  @Nullable TableBuffer holder;

  private final String name;
  private final NullBitmap nulls = new NullBitmap();

  /**
   * The number of rows that have a value or are marked NULL. NULLs are marked only when the next
   * value arrives, so a row pays nothing for a column that it skips.
   */
  private int rows;

  ColumnBuffer(TableBuffer table, String name, QwpType type) {
    this.table = table;
    this.holder = table;
    this.name = name;
    this.type = type;
  }

  static ColumnBuffer create(TableBuffer table, String name, QwpType type) {
    return switch (type) {
      case BOOLEAN -> new BooleanAppender(table, name);
      case LONG, DATE -> new LongAppender(table, name, type);
      case DOUBLE -> new DoubleAppender(table, name);
      case SYMBOL -> new SymbolAppender(table, name);
      case TIMESTAMP, TIMESTAMP_NANOS -> new TimestampAppender(table, name, type);
      case GEOHASH -> new GeoHashAppender(table, name);
      case VARCHAR, BINARY -> new BytesAppender(table, name, type);
      case DOUBLE_ARRAY, LONG_ARRAY -> new ArrayAppender(table, name, type);
      case DECIMAL64, DECIMAL128, DECIMAL256 -> new DecimalAppender(table, name, type);
      default -> new FixedWidthAppender(table, name, type);
    };
  }

  /** Returns the column's name, which is empty for the designated timestamp. */
  public final String name() {
    return name;
  }

  /** Returns the wire type that the column's values are sent as. */
  public final QwpType type() {
    return type;
  }

  /** Whether this is a column of that table, and has not been dropped or replaced. */
  @Internal
  public final boolean belongsTo(TableBuffer buffer) {
    return holder == buffer;
  }

  /** Returns whether no staged row has a value in this column. */
  public final boolean isEmpty() {
    return valueCount() == 0;
  }

  /**
   * Returns the scale of a decimal column or the bits of a geohash column, and 0 for other types.
   */
  public int parameter() {
    return 0;
  }

  /** Sets {@link #parameter()}, which can only change while the column is empty. */
  public void setParameter(int parameter) {
    if (parameter != 0) {
      throw wrongType("a scale or a width");
    }
  }

  /** Sets the open row's value in a BOOLEAN column. */
  public void appendBoolean(boolean value) {
    throw wrongType("a boolean");
  }

  /** Sets the open row's value in a BYTE column. */
  public void appendByte(byte value) {
    throw wrongType("a byte");
  }

  /** Sets the open row's value in a SHORT column. */
  public void appendShort(short value) {
    throw wrongType("a short");
  }

  /** Sets the open row's value in a CHAR column. */
  public void appendChar(char value) {
    throw wrongType("a char");
  }

  /**
   * Sets the open row's value in an INT column, or in an IPV4 column with the first octet as the
   * top byte.
   */
  public void appendInt(int value) {
    throw wrongType("an int");
  }

  /**
   * Sets the open row's value in a LONG column. It also takes a DATE or timestamp in the column's
   * unit, the bits of a GEOHASH, and the unscaled value of a decimal.
   */
  public void appendLong(long value) {
    throw wrongType("a long");
  }

  /** Sets the open row's value in a FLOAT column. */
  public void appendFloat(float value) {
    throw wrongType("a float");
  }

  /** Sets the open row's value in a DOUBLE column. */
  public void appendDouble(double value) {
    throw wrongType("a double");
  }

  /**
   * Sets the open row's value in a timestamp column, in the unit TIMESTAMP or TIMESTAMP_NANOS. The
   * first value in nanoseconds converts the staged column to nanoseconds.
   */
  public void appendTimestamp(long value, QwpType unit) {
    throw wrongType("a timestamp");
  }

  /**
   * Sets the open row's value in a UUID column, or the unscaled value of a DECIMAL128 in two's
   * complement.
   */
  public void appendLong128(long low, long high) {
    throw wrongType("a 128-bit value");
  }

  /**
   * Sets the open row's value in a LONG256 column, or the unscaled value of a DECIMAL256. {@code
   * word0} is the least significant word.
   */
  public void appendLong256(long word0, long word1, long word2, long word3) {
    throw wrongType("a 256-bit value");
  }

  /** Rescales the value to the column's scale, and refuses it if that would round. */
  public void appendDecimal(BigDecimal value) {
    throw wrongType("a decimal");
  }

  /**
   * Copies the open row's value into a BINARY column, or as UTF-8 into a SYMBOL or VARCHAR column.
   */
  public void appendBytes(byte[] source, int offset, int length) {
    throw wrongType("bytes");
  }

  /** Sets the open row's value in a SYMBOL or VARCHAR column. */
  public void appendText(CharSequence text) {
    throw wrongType("text");
  }

  /**
   * Copies an array into a DOUBLE_ARRAY column. The elements are in row-major order, and any beyond
   * the size of the shape are ignored.
   */
  public void appendDoubleArray(int[] shape, double[] elements) {
    throw wrongType("an array of double");
  }

  /** Copies a one-dimensional array into a DOUBLE_ARRAY column. */
  public void appendDoubleVector(double[] elements) {
    throw wrongType("an array of double");
  }

  /**
   * Copies an array into a LONG_ARRAY column. The elements are in row-major order, and any beyond
   * the size of the shape are ignored.
   */
  public void appendLongArray(int[] shape, long[] elements) {
    throw wrongType("an array of long");
  }

  /**
   * Accounts for a value of this size in the open row. Returns false if the row already has a value
   * in this column.
   */
  final boolean begin(int wireBytes) {
    int row = table.rowCount;
    if (rows != row) {
      if (rows > row) {
        return false;
      }
      padTo(row);
    }
    rows = row + 1;
    table.valueBytes += wireBytes;
    return true;
  }

  /** Whether the open row has a value here. */
  @Internal
  public final boolean isSet() {
    return rows > table.rowCount;
  }

  final int valueCount() {
    return rows - nulls.count();
  }

  final void cancelRow() {
    if (isSet() && !nulls.unset(--rows)) {
      truncateValues(valueCount());
    }
  }

  final void clear() {
    rows = 0;
    nulls.clear();
    truncateValues(0);
  }

  final boolean hasValues(int fromRow, int toRow) {
    return valuesBefore(toRow) > valuesBefore(fromRow);
  }

  final void write(int fromRow, int toRow, FrameEncoder encoder, ByteWriter out) {
    int from = valuesBefore(fromRow);
    int to = valuesBefore(toRow);
    boolean hasNulls = to - from < toRow - fromRow;
    out.writeByte(hasNulls ? 1 : 0);
    if (hasNulls) {
      padTo(toRow);
      nulls.write(fromRow, toRow, out);
    }
    writeValues(from, to, encoder, out);
  }

  /** Keeps the first {@code count} values. */
  abstract void truncateValues(int count);

  /** Writes the type's prefix, then the values with indexes from {@code from} up to {@code to}. */
  abstract void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out);

  final IllegalArgumentException wrongType(String given) {
    return new IllegalArgumentException("a " + type + " column cannot take " + given);
  }

  private int valuesBefore(int row) {
    return row >= rows ? valueCount() : row - nulls.countBefore(row);
  }

  private void padTo(int row) {
    if (row > rows) {
      nulls.set(rows, row);
      rows = row;
    }
  }
}
