package io.qwp.server.egress;

import io.questdb.cairo.ColumnType;
import io.questdb.cairo.GeoHashes;
import io.questdb.cairo.sql.BindVariableService;
import io.questdb.griffin.SqlException;
import io.questdb.std.str.Utf8String;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import io.qwp.server.wire.WireType;

/** A QUERY_REQUEST. A credit of 0 means no limit. */
record QueryRequest(String sql, long initialCredit, long flags) {
  private static final int RESET_DICTIONARY = 0x01;
  private static final int MAX_BINDS = 2048;
  private static final int MAX_DECIMAL_SCALE = 76;

  /** Reads what follows the request id, and replaces the engine's bind variables. */
  static QueryRequest read(WireReader in, BindVariableService binds) throws SqlException {
    String sql = in.string(Integer.MAX_VALUE, "SQL");
    long credit = in.varint();
    if (credit < 0) {
      throw Status.PARSE_ERROR.because("initial credit out of range");
    }
    int count = in.varint(MAX_BINDS, "bind count");
    binds.clear();
    for (int index = 0; index < count; index++) {
      WireType type = WireType.of(in.u8());
      boolean isNull = in.u8() != 0 && (in.u8() & 1) != 0;
      new Bind(in, isNull).set(binds, index, type);
    }
    return new QueryRequest(sql, credit, in.remaining() > 0 ? in.varint() : 0);
  }

  boolean resetsDictionary() {
    return (flags & RESET_DICTIONARY) != 0;
  }

  /** The prefix and value of one bind. A null has the prefix but no value. */
  private record Bind(WireReader in, boolean isNull) {
    void set(BindVariableService binds, int index, WireType type) throws SqlException {
      switch (type) {
        case BOOLEAN -> binds.setBoolean(index, (bits(1, 0) & 1) != 0);
        case BYTE -> binds.setByte(index, (byte) bits(1, 0));
        case SHORT -> binds.setShort(index, (short) bits(2, 0));
        case CHAR -> binds.setChar(index, (char) bits(2, 0));
        case INT -> binds.setInt(index, (int) bits(4, Integer.MIN_VALUE));
        case LONG -> binds.setLong(index, word());
        case FLOAT -> binds.setFloat(index, isNull ? Float.NaN : Memory.getFloat(in.take(4)));
        case DOUBLE -> binds.setDouble(index, isNull ? Double.NaN : Memory.getDouble(in.take(8)));
        case DATE -> binds.setDate(index, word());
        case TIMESTAMP -> binds.setTimestamp(index, word());
        case TIMESTAMP_NANOS -> binds.setTimestampNano(index, word());
        case UUID -> binds.setUuid(index, word(), word());
        case LONG256 -> binds.setLong256(index, word(), word(), word(), word());
        case VARCHAR -> binds.setVarchar(index, isNull ? null : new Utf8String(text()));
        case SYMBOL -> binds.setStr(index, isNull ? null : text());
        case GEOHASH -> {
          int precision = in.geohashBits();
          long hash = bits((precision + 7) / 8, GeoHashes.NULL);
          binds.setGeoHash(index, hash, ColumnType.getGeoHashTypeWithBits(precision));
        }
        case DECIMAL64, DECIMAL128, DECIMAL256 -> setDecimal(binds, index, type);
        case BINARY, IPV4, DOUBLE_ARRAY, LONG_ARRAY ->
            throw Status.PARSE_ERROR.because("bind " + index + " has unsupported type " + type);
      }
    }

    private void setDecimal(BindVariableService binds, int index, WireType type)
        throws SqlException {
      int scale = in.u8();
      if (scale > MAX_DECIMAL_SCALE) {
        throw Status.PARSE_ERROR.because("bind " + index + " has scale " + scale);
      }
      long[] words = {0, 0, 0, Long.MIN_VALUE};
      for (int i = 0; !isNull && i < words.length; i++) {
        words[i] = i < type.width() / Long.BYTES ? in.i64() : words[i - 1] >> 63;
      }
      int columnType = ColumnType.getDecimalType(type.decimalPrecision(), scale);
      binds.setDecimal(index, words[3], words[2], words[1], words[0], columnType);
    }

    private long bits(int bytes, long ifNull) {
      return isNull ? ifNull : Memory.getUnsigned(in.take(bytes), bytes);
    }

    private long word() {
      return isNull ? Long.MIN_VALUE : in.i64();
    }

    private String text() {
      if (in.i32() != 0) {
        throw Status.PARSE_ERROR.because("the first offset of a text bind is not 0");
      }
      return in.text(in.i32(), "bind");
    }
  }
}
