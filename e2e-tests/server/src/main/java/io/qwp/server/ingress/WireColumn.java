package io.qwp.server.ingress;

import io.questdb.cairo.ColumnType;
import io.questdb.cairo.arr.ArrayView;
import io.questdb.std.str.Utf8s;
import io.qwp.server.wire.Gorilla;
import io.qwp.server.wire.Header;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import io.qwp.server.wire.WireType;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * One column of a block, as a validated view of the received message. It is reused for each block.
 * NULL rows have no value, so the accessors take the index of a value, not of a row.
 */
final class WireColumn {
  private String name = "";
  private WireType type = WireType.LONG;
  private int rows;
  private long nullBitmap;
  private int count;
  private int parameter;
  private int width;
  private long values;
  private long offsets;
  private SymbolDictionary symbols = new SymbolDictionary();

  /** Decoded timestamps, symbol ids, or the addresses of arrays. */
  private long[] decoded = new long[0];

  void define(String name, WireType type) {
    this.name = name;
    this.type = type;
  }

  /** Reads and checks the column's data. */
  void read(WireReader in, int rows, Header header, SymbolDictionary connectionSymbols) {
    this.rows = rows;
    nullBitmap = in.u8() == 0 ? 0 : in.take((rows + 7) / 8);
    count = nullBitmap == 0 ? rows : rows - countNulls();
    width = type.width();
    switch (type) {
      case BOOLEAN -> values = in.take((count + 7) / 8);
      case SYMBOL -> {
        boolean shared = header.has(Header.DELTA_DICTIONARY);
        symbols = shared ? connectionSymbols : SymbolDictionary.readColumnDictionary(in);
        readSymbolIds(in);
      }
      case TIMESTAMP, TIMESTAMP_NANOS ->
          readTimestamps(in, header.has(Header.GORILLA) ? in.u8() : Gorilla.RAW);
      case VARCHAR, BINARY -> readBytes(in);
      case DOUBLE_ARRAY, LONG_ARRAY -> readArrays(in);
      case GEOHASH -> {
        parameter = in.geohashBits();
        width = (parameter + 7) / 8;
        values = in.take((long) count * width);
      }
      case DECIMAL64, DECIMAL128, DECIMAL256 -> {
        parameter = in.u8();
        values = in.take((long) count * width);
      }
      default -> values = in.take((long) count * width);
    }
  }

  String name() {
    return name;
  }

  WireType type() {
    return type;
  }

  /** Returns a decimal's scale or a geohash's bits. */
  int parameter() {
    return parameter;
  }

  int valueCount() {
    return count;
  }

  boolean isNull(int row) {
    return nullBitmap != 0 && Memory.getBit(nullBitmap, row);
  }

  /** Returns how many rows from this one on have values, up to the next null. */
  int valuesFrom(int row) {
    int end = nullBitmap == 0 ? rows : row;
    while (end < rows && !isNull(end)) {
      end++;
    }
    return end - row;
  }

  /** Returns the address of a fixed-width value. */
  long address(int index) {
    return values + (long) index * width;
  }

  /** Returns a value of any type that is an integer on the wire. */
  long integer(int index) {
    return switch (type) {
      case BOOLEAN -> Memory.getBit(values, index) ? 1 : 0;
      case BYTE -> Memory.getByte(address(index));
      case SHORT -> Memory.getShort(address(index));
      case INT, IPV4 -> Memory.getInt(address(index));
      case CHAR, GEOHASH -> Memory.getUnsigned(address(index), width);
      case TIMESTAMP, TIMESTAMP_NANOS -> decoded[index];
      default -> Memory.getLong(address(index));
    };
  }

  /** Returns all timestamps or symbol ids. The array may be longer than the column. */
  long[] decoded() {
    return decoded;
  }

  double real(int index) {
    return type == WireType.FLOAT
        ? Memory.getFloat(address(index))
        : Memory.getDouble(address(index));
  }

  /** Returns a 64-bit word of a wide value, counting from the least significant. */
  long word(int index, int word) {
    return Memory.getLong(address(index) + (long) word * Long.BYTES);
  }

  BigDecimal decimal(int index) {
    byte[] bigEndian = new byte[width];
    for (int i = 0; i < width; i++) {
      bigEndian[i] = Memory.getByte(address(index) + width - 1 - i);
    }
    return new BigDecimal(new BigInteger(bigEndian), parameter);
  }

  SymbolDictionary symbols() {
    return symbols;
  }

  long bytesAddress(int index) {
    return values + offset(index);
  }

  int bytesLength(int index) {
    return offset(index + 1) - offset(index);
  }

  int arrayDimensions(int index) {
    return Memory.getByte(decoded[index]);
  }

  /** Returns the address of an array's lengths, which its elements follow. */
  long arrayShape(int index) {
    return decoded[index] + 1;
  }

  /** Returns the address just after an array's last element. */
  long arrayEnd(int index) {
    return decoded[index + 1];
  }

  /** Returns whether a value is the one that QuestDB reserves for NULL in this type. */
  boolean isReserved(int index) {
    return switch (type) {
      case INT -> integer(index) == Integer.MIN_VALUE;
      case IPV4 -> integer(index) == 0;
      case LONG, DATE, TIMESTAMP, TIMESTAMP_NANOS -> integer(index) == Long.MIN_VALUE;
      case FLOAT, DOUBLE -> Double.isNaN(real(index));
      case UUID, LONG256 -> hasWords(index, Long.MIN_VALUE, Long.MIN_VALUE);
      case DECIMAL64, DECIMAL128, DECIMAL256 -> hasWords(index, Long.MIN_VALUE, 0);
      default -> false;
    };
  }

  /** Returns whether a wide value has this top word, and all its others equal {@code rest}. */
  private boolean hasWords(int index, long top, long rest) {
    int last = width / Long.BYTES - 1;
    boolean matches = word(index, last) == top;
    for (int i = 0; matches && i < last; i++) {
      matches = word(index, i) == rest;
    }
    return matches;
  }

  private int offset(int index) {
    return Memory.getInt(offsets + (long) index * Integer.BYTES);
  }

  private int countNulls() {
    int nulls = 0;
    for (int row = 0; row < rows; row += 8) {
      int used = (1 << Math.min(8, rows - row)) - 1;
      nulls += Integer.bitCount(Memory.getByte(nullBitmap + row / 8) & used);
    }
    return nulls;
  }

  /** Sizes the scratch array, once the message has shown that it can hold that many values. */
  private long[] decodedFor(WireReader in, long leastBytes) {
    in.require(leastBytes);
    if (decoded.length <= count) {
      decoded = new long[count + 1];
    }
    return decoded;
  }

  private void readSymbolIds(WireReader in) {
    in.varints(decodedFor(in, count), count, symbols.size() - 1, "symbol id");
  }

  private void readTimestamps(WireReader in, int encoding) {
    long[] timestamps = decodedFor(in, count / 8);
    if (encoding == Gorilla.ENCODED) {
      Gorilla.decode(in, timestamps, count);
    } else if (encoding == Gorilla.RAW) {
      values = in.take((long) count * width);
      for (int i = 0; i < count; i++) {
        timestamps[i] = Memory.getLong(address(i));
      }
    } else {
      throw Status.PARSE_ERROR.because("unknown timestamp encoding " + encoding);
    }
  }

  private void readBytes(WireReader in) {
    offsets = in.take((count + 1L) * Integer.BYTES);
    boolean ascending = offset(0) == 0;
    for (int i = 0; i < count; i++) {
      ascending &= offset(i) <= offset(i + 1);
    }
    if (!ascending) {
      throw Status.PARSE_ERROR.because("offsets do not rise from 0 [column=" + name + ']');
    }
    values = in.take(offset(count));
    if (type == WireType.VARCHAR && !Utf8s.isAscii(values, offset(count))) {
      for (int i = 0; i < count; i++) {
        if (!Memory.isUtf8(bytesAddress(i), bytesLength(i))) {
          throw Status.PARSE_ERROR.because("invalid UTF-8 [column=" + name + ']');
        }
      }
    }
  }

  private void readArrays(WireReader in) {
    long[] starts = decodedFor(in, count);
    for (int i = 0; i < count; i++) {
      starts[i] = in.position();
      int dimensions = in.u8();
      if (dimensions < 1 || dimensions > ColumnType.ARRAY_NDIMS_LIMIT) {
        throw Status.PARSE_ERROR.because("an array has " + dimensions + " dimensions");
      }
      long elements = 1;
      for (int d = 0; d < dimensions; d++) {
        int length = in.i32();
        if (length < 0 || length > ArrayView.DIM_MAX_LEN) {
          throw Status.PARSE_ERROR.because("an array dimension has length " + length);
        }
        elements = Math.min(elements * length, Integer.MAX_VALUE);
      }
      in.take(elements * Long.BYTES);
    }
    starts[count] = in.position();
  }
}
