package io.qwp.server.ingress;

import io.questdb.cairo.ColumnType;
import io.questdb.cairo.GeoHashes;
import io.questdb.cairo.ImplicitCastException;
import io.questdb.cairo.MicrosTimestampDriver;
import io.questdb.cairo.NanosTimestampDriver;
import io.questdb.griffin.SqlUtil;
import io.questdb.std.Numbers;
import io.questdb.std.NumericException;
import io.questdb.std.Uuid;
import io.questdb.std.datetime.millitime.DateFormatUtils;
import io.questdb.std.str.StringSink;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.Status;
import java.math.BigDecimal;

/** Formats and parses values as the engine does. */
final class TextValues {
  private static final int BITS_PER_GEOHASH_CHAR = 5;

  private TextValues() {}

  static String format(WireColumn column, int index) {
    return switch (column.type()) {
      case VARCHAR, BINARY ->
          Memory.getString(column.bytesAddress(index), column.bytesLength(index));
      case SYMBOL -> column.symbols().get((int) column.decoded()[index]);
      case BOOLEAN -> Boolean.toString(column.integer(index) != 0);
      case CHAR -> String.valueOf((char) column.integer(index));
      case BYTE, SHORT, INT, LONG -> Long.toString(column.integer(index));
      case DECIMAL64, DECIMAL128, DECIMAL256 -> column.decimal(index).toPlainString();
      default -> formatByEngine(column, index);
    };
  }

  static boolean canParse(WalColumn column) {
    return switch (column.tag()) {
      case ColumnType.BOOLEAN,
          ColumnType.BYTE,
          ColumnType.SHORT,
          ColumnType.INT,
          ColumnType.LONG,
          ColumnType.FLOAT,
          ColumnType.DOUBLE,
          ColumnType.DATE,
          ColumnType.TIMESTAMP,
          ColumnType.UUID,
          ColumnType.LONG256 ->
          true;
      default -> ColumnType.isGeoHash(column.type()) || ColumnType.isDecimal(column.type());
    };
  }

  static void parseInto(WalColumn column, String text) {
    try {
      parse(column, text);
    } catch (NumericException | ImplicitCastException | NumberFormatException e) {
      throw Status.SCHEMA_MISMATCH.because(
          "cannot parse %s from '%s' [column=%s]"
              .formatted(ColumnType.nameOf(column.type()), text, column.name()));
    }
  }

  private static String formatByEngine(WireColumn column, int index) {
    StringSink text = new StringSink();
    switch (column.type()) {
      case FLOAT -> text.put((float) column.real(index));
      case DOUBLE -> text.put(column.real(index));
      case DATE -> DateFormatUtils.appendDateTime(text, column.integer(index));
      case TIMESTAMP -> MicrosTimestampDriver.INSTANCE.append(text, column.integer(index));
      case TIMESTAMP_NANOS -> NanosTimestampDriver.INSTANCE.append(text, column.integer(index));
      case IPV4 -> Numbers.intToIPv4Sink(text, (int) column.integer(index));
      case UUID -> Numbers.appendUuid(column.word(index, 0), column.word(index, 1), text);
      case LONG256 -> Numbers.appendLong256FromUnsafe(column.address(index), text);
      case GEOHASH -> GeoHashes.appendBinary(column.integer(index), column.parameter(), text);
      default -> throw new IllegalArgumentException(column.type() + " has no text form");
    }
    return text.toString();
  }

  private static void parse(WalColumn column, String text) {
    int type = column.type();
    switch (column.tag()) {
      case ColumnType.BOOLEAN -> column.data().putBool(parseBoolean(text));
      case ColumnType.BYTE, ColumnType.SHORT, ColumnType.INT, ColumnType.LONG ->
          column.putInteger(Numbers.parseLong(text));
      case ColumnType.FLOAT, ColumnType.DOUBLE -> column.putReal(Numbers.parseDouble(text));
      case ColumnType.DATE -> column.putInteger(SqlUtil.implicitCastStrAsDate(text));
      case ColumnType.TIMESTAMP ->
          column.putInteger(ColumnType.getTimestampDriver(type).implicitCast(text));
      case ColumnType.LONG256 -> column.data().putLong256(requireHex(text));
      case ColumnType.UUID -> {
        Uuid uuid = new Uuid();
        uuid.of(text);
        column.data().putLong128(uuid.getLo(), uuid.getHi());
      }
      default -> {
        if (ColumnType.isDecimal(type)) {
          column.putDecimal(new BigDecimal(text));
        } else {
          column.putTruncated(parseGeohash(text, ColumnType.getGeoHashBits(type)));
        }
      }
    }
  }

  private static boolean parseBoolean(String text) {
    boolean isTrue = text.equalsIgnoreCase("true") || text.equals("1");
    if (!isTrue && !text.equalsIgnoreCase("false") && !text.equals("0")) {
      throw new NumberFormatException(text);
    }
    return isTrue;
  }

  /** The engine stores NULL for text that does not start with 0x. */
  private static String requireHex(String text) {
    if (!text.matches("0x\\p{XDigit}{1,64}")) {
      throw new NumberFormatException(text);
    }
    return text;
  }

  private static long parseGeohash(String text, int bits) {
    int chars = (bits + BITS_PER_GEOHASH_CHAR - 1) / BITS_PER_GEOHASH_CHAR;
    if (text.length() < chars) {
      throw new NumberFormatException(text);
    }
    return GeoHashes.fromString(text, 0, chars) >>> (chars * BITS_PER_GEOHASH_CHAR - bits);
  }
}
