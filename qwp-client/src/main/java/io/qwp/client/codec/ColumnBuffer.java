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

  /** The column that was set after this one last time, and so probably is again. */
  @Nullable ColumnBuffer successor;

  /** The table, until it drops or replaces this column. */
  @Nullable TableBuffer holder;

  private final String name;
  private final NullBitmap nulls = new NullBitmap();

  /**
   * Rows that have a value or a null mark. Marks are added late, so a NULL costs its row nothing.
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

  /** The column's name, which is empty for the designated timestamp. */
  public final String name() {
    return name;
  }

  public final QwpType type() {
    return type;
  }

  /** Whether this is a column of that table, and has not been dropped or replaced. */
  @Internal
  public final boolean belongsTo(TableBuffer buffer) {
    return holder == buffer;
  }

  /** Whether no staged row has a value here. */
  public final boolean isEmpty() {
    return valueCount() == 0;
  }

  /** A decimal's scale or a geohash's bits; 0 for other types. */
  public int parameter() {
    return 0;
  }

  /** Sets {@link #parameter()}, which can only change while the column is empty. */
  public void setParameter(int parameter) {
    if (parameter != 0) {
      throw wrongType("a scale or a width");
    }
  }

  public void appendBoolean(boolean value) {
    throw wrongType("a boolean");
  }

  public void appendByte(byte value) {
    throw wrongType("a byte");
  }

  public void appendShort(short value) {
    throw wrongType("a short");
  }

  public void appendChar(char value) {
    throw wrongType("a char");
  }

  /** For INT, and IPV4 with the first octet in the top byte. */
  public void appendInt(int value) {
    throw wrongType("an int");
  }

  /** For LONG, DATE and timestamps in their own unit, GEOHASH bits and unscaled decimals. */
  public void appendLong(long value) {
    throw wrongType("a long");
  }

  public void appendFloat(float value) {
    throw wrongType("a float");
  }

  public void appendDouble(double value) {
    throw wrongType("a double");
  }

  /**
   * For a timestamp column that takes both units. The staged column is in nanoseconds as soon as
   * one of its values is.
   */
  public void appendTimestamp(long value, QwpType unit) {
    throw wrongType("a timestamp");
  }

  /** For UUID, and an unscaled DECIMAL128 in two's complement. */
  public void appendLong128(long low, long high) {
    throw wrongType("a 128-bit value");
  }

  /** For LONG256, and an unscaled DECIMAL256; {@code word0} is the least significant. */
  public void appendLong256(long word0, long word1, long word2, long word3) {
    throw wrongType("a 256-bit value");
  }

  /** Rescales the value to the column's scale, and refuses it if that would round. */
  public void appendDecimal(BigDecimal value) {
    throw wrongType("a decimal");
  }

  /** For BINARY, and for SYMBOL and VARCHAR in UTF-8. The bytes are copied. */
  public void appendBytes(byte[] source, int offset, int length) {
    throw wrongType("bytes");
  }

  /** For SYMBOL and VARCHAR. */
  public void appendText(CharSequence text) {
    throw wrongType("text");
  }

  /** Copies as many leading elements, row-major, as the shape calls for. */
  public void appendDoubleArray(int[] shape, double[] elements) {
    throw wrongType("an array of double");
  }

  /** Copies an array of one dimension. */
  public void appendDoubleVector(double[] elements) {
    throw wrongType("an array of double");
  }

  /** Copies as many leading elements, row-major, as the shape calls for. */
  public void appendLongArray(int[] shape, long[] elements) {
    throw wrongType("an array of long");
  }

  /** Claims the open row for a value of this size. False means that it has a value already. */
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
