package io.qwp.server.egress;

import com.fasterxml.jackson.databind.JsonNode;
import io.questdb.cairo.ColumnType;
import io.questdb.cairo.GenericRecordMetadata;
import io.questdb.cairo.TableColumnMetadata;
import io.questdb.cairo.arr.ArrayView;
import io.questdb.cairo.arr.FlatArrayView;
import io.questdb.cairo.arr.MutableArray;
import io.questdb.cairo.sql.Record;
import io.questdb.cairo.sql.RecordMetadata;
import io.questdb.cairo.vm.api.MemoryA;
import io.questdb.std.BinarySequence;
import io.questdb.std.Decimal128;
import io.questdb.std.Decimal256;
import io.questdb.std.Long256;
import io.questdb.std.Long256Impl;
import io.questdb.std.Numbers;
import io.questdb.std.str.Utf8Sequence;
import io.questdb.std.str.Utf8String;
import io.qwp.server.support.Bytes;
import io.qwp.server.support.Spelling;
import io.qwp.server.wire.WireType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;

/** A row of a vector file as the engine would give it, with its null values. */
record VectorRecord(JsonNode row) implements Record {
  static RecordMetadata metadata(JsonNode query) {
    GenericRecordMetadata metadata = new GenericRecordMetadata();
    for (JsonNode column : query.get("columns")) {
      String name = "c" + metadata.getColumnCount();
      metadata.add(new TableColumnMetadata(name, engineType(column), false, 0, false, null));
    }
    return metadata;
  }

  private static int engineType(JsonNode column) {
    WireType type = Spelling.type(column);
    return switch (type) {
      case TIMESTAMP_NANOS -> ColumnType.TIMESTAMP_NANO;
      case GEOHASH -> ColumnType.getGeoHashTypeWithBits(column.get("precisionBits").asInt());
      case DECIMAL64, DECIMAL128, DECIMAL256 ->
          ColumnType.getDecimalType(type.decimalPrecision(), column.get("scale").asInt());
      case DOUBLE_ARRAY -> ColumnType.encodeArrayType(ColumnType.DOUBLE, 1);
      case LONG_ARRAY -> ColumnType.encodeArrayType(ColumnType.LONG, 1, false);
      default -> ColumnType.typeOf(type.name());
    };
  }

  @Override
  public boolean getBool(int i) {
    return row.get(i).asBoolean();
  }

  @Override
  public byte getByte(int i) {
    return (byte) row.get(i).asInt();
  }

  @Override
  public short getShort(int i) {
    return (short) row.get(i).asInt();
  }

  @Override
  public char getChar(int i) {
    return (char) row.get(i).asInt();
  }

  @Override
  public int getInt(int i) {
    return row.get(i).asInt(Integer.MIN_VALUE);
  }

  @Override
  public int getIPv4(int i) {
    return Numbers.parseIPv4(text(i, "0.0.0.0"));
  }

  @Override
  public long getLong(int i) {
    return row.get(i).asLong(Long.MIN_VALUE);
  }

  @Override
  public float getFloat(int i) {
    return Float.parseFloat(text(i, "NaN"));
  }

  @Override
  public double getDouble(int i) {
    return Double.parseDouble(text(i, "NaN"));
  }

  @Override
  public long getLong128Lo(int i) {
    return uuid(i).getLeastSignificantBits();
  }

  @Override
  public long getLong128Hi(int i) {
    return uuid(i).getMostSignificantBits();
  }

  @Override
  public Long256 getLong256A(int i) {
    BigInteger value =
        new BigInteger(text(i, "0x" + "8000000000000000".repeat(4)).substring(2), 16);
    Long256Impl words = new Long256Impl();
    words.setAll(word(value, 0), word(value, 1), word(value, 2), word(value, 3));
    return words;
  }

  @Override
  public byte getGeoByte(int i) {
    return (byte) getGeoLong(i);
  }

  @Override
  public short getGeoShort(int i) {
    return (short) getGeoLong(i);
  }

  @Override
  public int getGeoInt(int i) {
    return (int) getGeoLong(i);
  }

  @Override
  public long getGeoLong(int i) {
    return Long.parseLong(text(i, "-1"), 2);
  }

  @Override
  public long getDecimal64(int i) {
    return word(unscaled(i, 64), 0);
  }

  @Override
  public void getDecimal128(int i, Decimal128 sink) {
    sink.ofRaw(word(unscaled(i, 128), 1), word(unscaled(i, 128), 0));
  }

  @Override
  public void getDecimal256(int i, Decimal256 sink) {
    BigInteger value = unscaled(i, 256);
    sink.ofRaw(word(value, 3), word(value, 2), word(value, 1), word(value, 0));
  }

  @Override
  public CharSequence getSymA(int i) {
    return text(i, null);
  }

  @Override
  public Utf8Sequence getVarcharA(int i) {
    return row.get(i).isNull() ? null : new Utf8String(row.get(i).asText());
  }

  @Override
  public BinarySequence getBin(int i) {
    return row.get(i).isNull() ? null : new Binary(Bytes.hex(row.get(i).asText()));
  }

  @Override
  public ArrayView getArray(int i, int type) {
    return row.get(i).isNull() ? null : new Array(row.get(i), type);
  }

  private String text(int i, String ifNull) {
    return row.get(i).asText(ifNull);
  }

  private UUID uuid(int i) {
    return UUID.fromString(text(i, "80000000-0000-0000-8000-000000000000"));
  }

  private BigInteger unscaled(int i, int bits) {
    return row.get(i).isNull()
        ? BigInteger.ONE.shiftLeft(bits - 1)
        : new BigDecimal(row.get(i).asText()).unscaledValue();
  }

  private static long word(BigInteger value, int index) {
    return value.shiftRight(64 * index).longValue();
  }

  private record Binary(byte[] bytes) implements BinarySequence {
    @Override
    public byte byteAt(long index) {
      return bytes[(int) index];
    }

    @Override
    public long length() {
      return bytes.length;
    }
  }

  private static final class Array extends MutableArray {
    Array(JsonNode array, int columnType) {
      JsonNode lengths = array.get("shape");
      setType(
          ColumnType.encodeArrayType(
              ColumnType.decodeArrayElementType(columnType), lengths.size(), false));
      for (int d = 0; d < lengths.size(); d++) {
        setDimLen(d, lengths.get(d).asInt());
      }
      resetToDefaultStrides();
      flatView = new Elements(array.get("values"), getElemType() == ColumnType.DOUBLE);
    }
  }

  private record Elements(JsonNode values, boolean doubles) implements FlatArrayView {
    @Override
    public double getDoubleAtAbsIndex(int index) {
      return Double.parseDouble(values.get(index).asText());
    }

    @Override
    public long getLongAtAbsIndex(int index) {
      return values.get(index).asLong();
    }

    @Override
    public int length() {
      return values.size();
    }

    @Override
    public void appendToMemFlat(MemoryA memory, int offset, int length) {
      for (int index = offset; index < offset + length; index++) {
        if (doubles) {
          memory.putDouble(getDoubleAtAbsIndex(index));
        } else {
          memory.putLong(getLongAtAbsIndex(index));
        }
      }
    }
  }
}
