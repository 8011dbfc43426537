package io.qwp.server.egress;

import io.questdb.cairo.ColumnType;
import io.questdb.cairo.GeoHashes;
import io.questdb.cairo.arr.ArrayView;
import io.questdb.cairo.sql.Record;
import io.questdb.cairo.sql.RecordMetadata;
import io.questdb.cairo.sql.StaticSymbolTable;
import io.questdb.cairo.sql.SymbolTableSource;
import io.questdb.cairo.vm.MemoryCARWImpl;
import io.questdb.std.BinarySequence;
import io.questdb.std.Decimal128;
import io.questdb.std.Decimal256;
import io.questdb.std.Long256;
import io.questdb.std.Long256Impl;
import io.questdb.std.Uuid;
import io.questdb.std.str.Utf8Sequence;
import io.questdb.std.str.Utf8String;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireType;
import org.jspecify.annotations.Nullable;

/** Maps each engine type to its wire type, and the engine's null values to nulls. */
final class ResultColumns {
  private ResultColumns() {}

  static ResultColumn of(RecordMetadata metadata, int i, SymbolTableSource symbols) {
    int type = metadata.getColumnType(i);
    return switch (ColumnType.tagOf(type)) {
      case ColumnType.BOOLEAN ->
          new FixedColumn(WireType.BOOLEAN, 1, (row, out) -> put(out, row.getBool(i) ? 1 : 0, 1));
      case ColumnType.BYTE -> fixed(WireType.BYTE, (row, out) -> put(out, row.getByte(i), 1));
      case ColumnType.SHORT -> fixed(WireType.SHORT, (row, out) -> put(out, row.getShort(i), 2));
      case ColumnType.CHAR -> fixed(WireType.CHAR, (row, out) -> put(out, row.getChar(i), 2));
      case ColumnType.INT -> fixed(WireType.INT, (row, out) -> putInt(out, row.getInt(i)));
      case ColumnType.IPv4 -> fixed(WireType.IPV4, (row, out) -> putIpv4(out, row.getIPv4(i)));
      case ColumnType.LONG -> fixed(WireType.LONG, (row, out) -> putLong(out, row.getLong(i)));
      case ColumnType.DATE -> fixed(WireType.DATE, (row, out) -> putLong(out, row.getDate(i)));
      case ColumnType.TIMESTAMP ->
          fixed(
              ColumnType.isTimestampNano(type) ? WireType.TIMESTAMP_NANOS : WireType.TIMESTAMP,
              (row, out) -> putLong(out, row.getTimestamp(i)));
      case ColumnType.FLOAT -> fixed(WireType.FLOAT, (row, out) -> putFloat(out, row.getFloat(i)));
      case ColumnType.DOUBLE ->
          fixed(WireType.DOUBLE, (row, out) -> putDouble(out, row.getDouble(i)));
      case ColumnType.UUID ->
          fixed(
              WireType.UUID, (row, out) -> putUuid(out, row.getLong128Lo(i), row.getLong128Hi(i)));
      case ColumnType.LONG256 ->
          fixed(WireType.LONG256, (row, out) -> putLong256(out, row.getLong256A(i)));
      case ColumnType.GEOBYTE, ColumnType.GEOSHORT, ColumnType.GEOINT, ColumnType.GEOLONG ->
          geohash(type, i);
      case ColumnType.DECIMAL64 ->
          decimal(WireType.DECIMAL64, type, (row, out) -> putLong(out, row.getDecimal64(i)));
      case ColumnType.DECIMAL128 -> decimal(WireType.DECIMAL128, type, decimal128(i));
      case ColumnType.DECIMAL256 -> decimal(WireType.DECIMAL256, type, decimal256(i));
      case ColumnType.STRING ->
          new BytesColumn(WireType.VARCHAR, (row, out) -> putText(out, row.getStrA(i)));
      case ColumnType.VARCHAR ->
          new BytesColumn(WireType.VARCHAR, (row, out) -> putUtf8(out, row.getVarcharA(i)));
      case ColumnType.BINARY ->
          new BytesColumn(WireType.BINARY, (row, out) -> putBinary(out, row.getBin(i)));
      case ColumnType.SYMBOL ->
          metadata.isSymbolTableStatic(i)
                  && symbols.getSymbolTable(i) instanceof StaticSymbolTable table
              ? new KeyedSymbolColumn(table, (row, out) -> putInt(out, row.getInt(i)))
              : new BytesColumn(WireType.SYMBOL, (row, out) -> putText(out, row.getSymA(i)));
      case ColumnType.ARRAY -> array(type, i);
      default -> throw unsupported(type);
    };
  }

  private static RuntimeException unsupported(int type) {
    return Status.INTERNAL_ERROR.because(
        "QWP egress: unsupported column type " + ColumnType.nameOf(type));
  }

  private static ResultColumn fixed(WireType type, ValueReader reader) {
    return new FixedColumn(type, type.width(), reader);
  }

  private static ResultColumn decimal(WireType wireType, int type, ValueReader reader) {
    return new PrefixedColumn(wireType, wireType.width(), ColumnType.getDecimalScale(type), reader);
  }

  private static ResultColumn geohash(int type, int column) {
    int bits = ColumnType.getGeoHashBits(type);
    int width = (bits + 7) / 8;
    return new PrefixedColumn(
        WireType.GEOHASH,
        width,
        bits,
        (row, out) -> {
          long hash = geohashOf(row, column, type);
          return hash != GeoHashes.NULL && put(out, hash, width);
        });
  }

  private static long geohashOf(Record row, int column, int type) {
    return switch (ColumnType.tagOf(type)) {
      case ColumnType.GEOBYTE -> row.getGeoByte(column);
      case ColumnType.GEOSHORT -> row.getGeoShort(column);
      case ColumnType.GEOINT -> row.getGeoInt(column);
      default -> row.getGeoLong(column);
    };
  }

  private static ValueReader decimal128(int column) {
    Decimal128 value = new Decimal128();
    return (row, out) -> {
      row.getDecimal128(column, value);
      return !value.isNull() && putWords(out, value.getLow(), value.getHigh());
    };
  }

  private static ValueReader decimal256(int column) {
    Decimal256 value = new Decimal256();
    return (row, out) -> {
      row.getDecimal256(column, value);
      return !value.isNull()
          && putWords(out, value.getLl(), value.getLh())
          && putWords(out, value.getHl(), value.getHh());
    };
  }

  private static ResultColumn array(int type, int column) {
    WireType wireType =
        switch (ColumnType.decodeArrayElementType(type)) {
          case ColumnType.DOUBLE -> WireType.DOUBLE_ARRAY;
          case ColumnType.LONG -> WireType.LONG_ARRAY;
          default -> throw unsupported(type);
        };
    return new BytesColumn(wireType, (row, out) -> putArray(out, row.getArray(column, type)));
  }

  private static boolean putArray(MemoryCARWImpl out, @Nullable ArrayView array) {
    if (array == null || array.isNull()) {
      return false;
    }
    out.putByte((byte) array.getDimCount());
    for (int dimension = 0; dimension < array.getDimCount(); dimension++) {
      out.putInt(array.getDimLen(dimension));
    }
    if (array.isEmpty()) {
      return true;
    }
    if (array.isVanilla()) {
      array.appendDataToMem(out);
    } else {
      putElements(out, array, 0, 0);
    }
    return true;
  }

  /** Follows the strides, as a slice or a transposed array is not laid out row by row. */
  private static void putElements(MemoryCARWImpl out, ArrayView array, int dimension, int first) {
    for (int i = 0; i < array.getDimLen(dimension); i++) {
      int index = first + i * array.getStride(dimension);
      if (dimension < array.getDimCount() - 1) {
        putElements(out, array, dimension + 1, index);
      } else if (array.getElemType() == ColumnType.DOUBLE) {
        out.putDouble(array.getDouble(index));
      } else {
        out.putLong(array.getLong(index));
      }
    }
  }

  private static boolean putInt(MemoryCARWImpl out, int value) {
    return value != Integer.MIN_VALUE && put(out, value, Integer.BYTES);
  }

  private static boolean putIpv4(MemoryCARWImpl out, int value) {
    return value != 0 && put(out, value, Integer.BYTES);
  }

  private static boolean putLong(MemoryCARWImpl out, long value) {
    return value != Long.MIN_VALUE && put(out, value, Long.BYTES);
  }

  private static boolean putFloat(MemoryCARWImpl out, float value) {
    return !Float.isNaN(value) && put(out, Float.floatToRawIntBits(value), Float.BYTES);
  }

  private static boolean putDouble(MemoryCARWImpl out, double value) {
    return !Double.isNaN(value) && put(out, Double.doubleToRawLongBits(value), Double.BYTES);
  }

  private static boolean putUuid(MemoryCARWImpl out, long low, long high) {
    return !Uuid.isNull(low, high) && putWords(out, low, high);
  }

  private static boolean putLong256(MemoryCARWImpl out, Long256 value) {
    return !Long256Impl.isNull(value)
        && putWords(out, value.getLong0(), value.getLong1())
        && putWords(out, value.getLong2(), value.getLong3());
  }

  private static boolean putText(MemoryCARWImpl out, @Nullable CharSequence text) {
    return text != null && putUtf8(out, new Utf8String(text));
  }

  private static boolean putUtf8(MemoryCARWImpl out, @Nullable Utf8Sequence text) {
    if (text != null) {
      out.putVarchar(text, 0, text.size());
    }
    return text != null;
  }

  private static boolean putBinary(MemoryCARWImpl out, @Nullable BinarySequence bytes) {
    if (bytes != null) {
      bytes.copyTo(out.appendAddressFor(bytes.length()), 0, bytes.length());
    }
    return bytes != null;
  }

  private static boolean putWords(MemoryCARWImpl out, long low, long high) {
    return put(out, low, Long.BYTES) && put(out, high, Long.BYTES);
  }

  /**
   * Writes the low bytes of a value. It always returns true, so that it can be chained after a null
   * check.
   */
  private static boolean put(MemoryCARWImpl out, long value, int bytes) {
    out.putLong(value);
    if (bytes < Long.BYTES) {
      out.skip(bytes - Long.BYTES);
    }
    return true;
  }
}
