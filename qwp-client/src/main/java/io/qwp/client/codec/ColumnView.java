package io.qwp.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.columns.ColumnValues;
import io.qwp.client.internal.columns.NullMap;
import io.qwp.client.internal.values.Ipv4;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch, read in place from the received bytes. Access to any row takes constant
 * time, and the getters of primitives and byte ranges allocate nothing. Several threads may read at
 * once.
 *
 * <p>A getter converts between types only where that is lossless, and otherwise throws {@link
 * IllegalArgumentException}. For a NULL, getters of objects return null. Getters of primitives
 * throw {@link IllegalStateException}, because any default value could be mistaken for data.
 */
public final class ColumnView {
  private final String name;
  private final QwpType type;
  private final int rowCount;
  private final @Nullable NullMap nulls;
  private final ColumnValues values;
  private final @Nullable SymbolDictionary dictionary;
  private final byte[] array;
  private final int start;
  private final boolean holdsLongs;

  /** Set to 0 when the batch is released, so that a later read fails the range check. */
  private int readableRows;

  /**
   * Equals {@code readableRows} if the column has no NULL, and is 0 otherwise. The fast path then
   * needs only one comparison.
   */
  private int denseRows;

  @Internal
  public ColumnView(
      ResultColumn column,
      int rowCount,
      @Nullable NullMap nulls,
      ColumnValues values,
      @Nullable SymbolDictionary dictionary) {
    this.name = column.name();
    this.type = column.type();
    this.rowCount = rowCount;
    this.readableRows = rowCount;
    this.denseRows = nulls == null ? rowCount : 0;
    this.nulls = nulls;
    this.values = values;
    this.dictionary = dictionary;
    this.array = values.array;
    this.start = values.start;
    this.holdsLongs = type == QwpType.LONG || type == QwpType.DATE || type.isTimestamp();
  }

  /** Returns the column's name as the server gave it. */
  public String name() {
    return name;
  }

  /** Returns the column's wire type, which decides the getters that can read it. */
  public QwpType type() {
    return type;
  }

  /** Returns the number of rows in the batch, NULLs included. */
  public int rowCount() {
    return rowCount;
  }

  /** Returns the scale of a decimal column, and 0 for any other. */
  public int scale() {
    return type.isDecimal() ? values.parameter : 0;
  }

  /** Returns the number of bits of a GEOHASH column, and 0 for any other. */
  public int geoHashBits() {
    return type == QwpType.GEOHASH ? values.parameter : 0;
  }

  /** Returns false if no row is NULL, so that a loop can skip {@link #isNull}. */
  public boolean hasNulls() {
    return nulls != null;
  }

  /** Returns whether the row's value is NULL. Check this before calling a getter of a primitive. */
  public boolean isNull(int row) {
    checkRow(row);
    return nulls != null && nulls.isNull(row);
  }

  /** Reads a BOOLEAN. Throws {@link IllegalStateException} if it is NULL. */
  public boolean getBoolean(int row) {
    expect(type == QwpType.BOOLEAN, "a boolean");
    int index = index(row);
    return ((array[start + (index >>> 3)] >> (index & 7)) & 1) != 0;
  }

  /** Reads a BYTE. Throws {@link IllegalStateException} if it is NULL. */
  public byte getByte(int row) {
    expect(type == QwpType.BYTE, "a byte");
    return array[start + index(row)];
  }

  /** Reads SHORT or BYTE. */
  public short getShort(int row) {
    if (type == QwpType.SHORT) {
      return LittleEndian.getShort(array, start + index(row) * Short.BYTES);
    }
    expect(type == QwpType.BYTE, "a short");
    return getByte(row);
  }

  /** Reads a CHAR. Throws {@link IllegalStateException} if it is NULL. */
  public char getChar(int row) {
    expect(type == QwpType.CHAR, "a char");
    return (char) LittleEndian.getShort(array, start + index(row) * Character.BYTES);
  }

  /** Reads INT or a narrower integer, or IPv4 with the first octet as the top byte. */
  public int getInt(int row) {
    if (type == QwpType.INT || type == QwpType.IPV4) {
      return intAt(row);
    }
    expect(type == QwpType.SHORT || type == QwpType.BYTE, "an int");
    return getShort(row);
  }

  /** Reads any integer, or DATE or a timestamp in the type's own unit since 1970. */
  public long getLong(int row) {
    if (holdsLongs) {
      return longAt(row);
    }
    expect(isNarrowInteger(), "a long");
    return getInt(row);
  }

  /** Reads a FLOAT. Throws {@link IllegalStateException} if it is NULL. */
  public float getFloat(int row) {
    expect(type == QwpType.FLOAT, "a float");
    return Float.intBitsToFloat(intAt(row));
  }

  /** Reads DOUBLE, FLOAT, or an integer of up to 32 bits. */
  public double getDouble(int row) {
    if (type == QwpType.DOUBLE) {
      return Double.longBitsToDouble(longAt(row));
    }
    if (type == QwpType.FLOAT) {
      return getFloat(row);
    }
    expect(isNarrowInteger(), "a double");
    return getInt(row);
  }

  /**
   * Reads 64 bits of a UUID, a LONG256, a decimal's unscaled value or a GEOHASH. Word 0 is the
   * least significant.
   */
  public long getWord(int row, int word) {
    if (type == QwpType.GEOHASH && word == 0) {
      int bits = values.parameter;
      int position = start + index(row) * ((bits + 7) / 8);
      return LittleEndian.getLongPadded(array, position) & ((1L << bits) - 1);
    }
    expect(word >= 0 && word < type.width() / Long.BYTES, "that 64-bit word");
    return LittleEndian.getLong(array, start + index(row) * type.width() + word * Long.BYTES);
  }

  /** Returns the id of the row's symbol in {@link #dictionary()}. */
  public int getSymbolId(int row) {
    expect(type == QwpType.SYMBOL, "a symbol id");
    return intAt(row);
  }

  /** Returns the dictionary of a SYMBOL column. It stays valid after the batch is released. */
  public SymbolDictionary dictionary() {
    if (dictionary == null) {
      throw mismatch("symbols");
    }
    return dictionary;
  }

  /**
   * Returns the array that holds the row's VARCHAR, SYMBOL, BINARY or array value in wire format.
   * The value starts at {@link #offset} and has {@link #length} bytes. The array is shared and must
   * not be changed.
   */
  public byte[] bytes(int row) {
    return type == QwpType.SYMBOL ? dictionary().getBytes(intAt(row)) : array;
  }

  /** Returns the index at which the row's value starts in {@link #bytes}. */
  public int offset(int row) {
    return type == QwpType.SYMBOL ? 0 : values.offset(rangeIndex(row));
  }

  /** Returns the size of the row's value in {@link #bytes}. */
  public int length(int row) {
    if (type == QwpType.SYMBOL) {
      return bytes(row).length;
    }
    int index = rangeIndex(row);
    return values.offset(index + 1) - values.offset(index);
  }

  /**
   * Returns all values except the NULLs as a read-only little-endian buffer. Timestamps are plain
   * longs and symbols are 32-bit ids. The other types are in wire format.
   */
  public ByteBuffer packedValues() {
    if (rowCount > 0) {
      checkRow(0);
    }
    return ByteBuffer.wrap(array, start, values.length)
        .slice()
        .asReadOnlyBuffer()
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Reads VARCHAR, SYMBOL or CHAR, or the usual text of a UUID, LONG256, GEOHASH or IPv4. */
  public @Nullable String getString(int row) {
    SymbolDictionary symbols = dictionary;
    if (symbols != null && isDense(row)) {
      return symbols.getString(intAt(row));
    }
    if (isNull(row)) {
      return null;
    }
    return switch (type) {
      case SYMBOL -> dictionary().getString(intAt(row));
      case VARCHAR -> new String(array, offset(row), length(row), UTF_8);
      case IPV4 -> Ipv4.format(intAt(row));
      case CHAR, UUID, LONG256, GEOHASH -> String.valueOf(getObject(row));
      default -> throw mismatch("a String");
    };
  }

  /** Copies a BINARY value, or the UTF-8 of a VARCHAR or SYMBOL. */
  public byte @Nullable [] getBytes(int row) {
    expect(type == QwpType.BINARY || type == QwpType.VARCHAR || type == QwpType.SYMBOL, "bytes");
    if (isNull(row)) {
      return null;
    }
    int offset = offset(row);
    return Arrays.copyOfRange(bytes(row), offset, offset + length(row));
  }

  /** Reads DATE or either timestamp type. */
  public @Nullable Instant getInstant(int row) {
    expect(type == QwpType.DATE || type.isTimestamp(), "an Instant");
    return isNull(row) ? null : CellObjects.instant(type, longAt(row));
  }

  /** Reads any decimal or integer. */
  public @Nullable BigDecimal getDecimal(int row) {
    expect(type.isDecimal() || type == QwpType.LONG || isNarrowInteger(), "a BigDecimal");
    if (isNull(row)) {
      return null;
    }
    return type.isDecimal() ? CellObjects.decimal(this, row) : BigDecimal.valueOf(getLong(row));
  }

  /** Reads a UUID, or returns null if it is NULL. */
  public @Nullable UUID getUuid(int row) {
    expect(type == QwpType.UUID, "a UUID");
    return isNull(row) ? null : new UUID(getWord(row, 1), getWord(row, 0));
  }

  /** Reads a LONG256, or returns null if it is NULL. */
  public @Nullable Long256 getLong256(int row) {
    expect(type == QwpType.LONG256, "a Long256");
    return isNull(row)
        ? null
        : new Long256(getWord(row, 0), getWord(row, 1), getWord(row, 2), getWord(row, 3));
  }

  /** Reads a GEOHASH, or returns null if it is NULL. */
  public @Nullable GeoHash getGeoHash(int row) {
    expect(type == QwpType.GEOHASH, "a GeoHash");
    return isNull(row) ? null : new GeoHash(getWord(row, 0), values.parameter);
  }

  /** Reads a copy of a DOUBLE array, or returns null if it is NULL. */
  public @Nullable DoubleArray getDoubleArray(int row) {
    expect(type == QwpType.DOUBLE_ARRAY, "a DoubleArray");
    return isNull(row) ? null : CellObjects.doubleArray(array, offset(row), length(row));
  }

  /** Reads a copy of a LONG array, or returns null if it is NULL. */
  public @Nullable LongArray getLongArray(int row) {
    expect(type == QwpType.LONG_ARRAY, "a LongArray");
    return isNull(row) ? null : CellObjects.longArray(array, offset(row), length(row));
  }

  /** Reads any type as its natural Java object, which stays valid after the batch is released. */
  public @Nullable Object getObject(int row) {
    if (isNull(row)) {
      return null;
    }
    return switch (type) {
      case BOOLEAN -> getBoolean(row);
      case BYTE -> getByte(row);
      case SHORT -> getShort(row);
      case CHAR -> getChar(row);
      case INT -> getInt(row);
      case LONG -> getLong(row);
      case FLOAT -> getFloat(row);
      case DOUBLE -> getDouble(row);
      case SYMBOL, VARCHAR, IPV4 -> getString(row);
      case BINARY -> getBytes(row);
      case DATE, TIMESTAMP, TIMESTAMP_NANOS -> getInstant(row);
      case DECIMAL64, DECIMAL128, DECIMAL256 -> getDecimal(row);
      case UUID -> getUuid(row);
      case LONG256 -> getLong256(row);
      case GEOHASH -> getGeoHash(row);
      case DOUBLE_ARRAY -> getDoubleArray(row);
      case LONG_ARRAY -> getLongArray(row);
    };
  }

  void invalidate() {
    readableRows = 0;
    denseRows = 0;
  }

  private int intAt(int row) {
    return LittleEndian.getInt(array, start + index(row) * Integer.BYTES);
  }

  private long longAt(int row) {
    return LittleEndian.getLong(array, start + index(row) * Long.BYTES);
  }

  private int rangeIndex(int row) {
    expect(type == QwpType.VARCHAR || type == QwpType.BINARY || type.isArray(), "a byte range");
    return index(row);
  }

  private int index(int row) {
    return isDense(row) ? row : indexAmongNulls(row);
  }

  private boolean isDense(int row) {
    return row >= 0 && row < denseRows;
  }

  private int indexAmongNulls(int row) {
    checkRow(row);
    int index = nulls == null ? row : nulls.valueIndex(row);
    if (index < 0) {
      throw nullValue();
    }
    return index;
  }

  private void checkRow(int row) {
    if (row < 0 || row >= readableRows) {
      throw unreadable(row);
    }
  }

  private boolean isNarrowInteger() {
    return type == QwpType.INT || type == QwpType.SHORT || type == QwpType.BYTE;
  }

  private void expect(boolean readable, String wanted) {
    if (!readable) {
      throw mismatch(wanted);
    }
  }

  private RuntimeException mismatch(String wanted) {
    return new IllegalArgumentException(
        "column '%s' is %s and cannot be read as %s; use its own getter or getObject, or cast it in SQL"
            .formatted(name, type, wanted));
  }

  private RuntimeException nullValue() {
    return new IllegalStateException(
        "column '" + name + "' is NULL in this row; check isNull first, or use getObject");
  }

  private RuntimeException unreadable(int row) {
    return row >= 0 && row < rowCount
        ? new IllegalStateException(
            "the batch has been released; call materialize() on a batch that must outlive its callback")
        : new IndexOutOfBoundsException("row " + row + " of a batch with " + rowCount + " rows");
  }
}
