package io.qwp.server.ingress;

import io.questdb.cairo.ColumnType;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireType;
import java.math.BigDecimal;
import java.util.UUID;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Defines which wire types each column type accepts, and how their values are converted. */
final class Coercions {
  /** Appends the values {@code from..to-1} of a wire column. */
  interface Appender {
    void append(int from, int to);
  }

  private final WireColumn source;
  private final WalColumn target;

  private Coercions(WireColumn source, WalColumn target) {
    this.source = source;
    this.target = target;
  }

  /** Returns the appender for a pair of columns, or rejects the pair whatever its values. */
  static Appender appender(WireColumn source, WalColumn target) {
    Appender appender = new Coercions(source, target).choose();
    if (appender == null) {
      throw mismatch(source, target);
    }
    return appender;
  }

  /** Returns whether both columns hold the same 64-bit words. */
  static boolean copiesWords(WireColumn source, WalColumn target) {
    return source.type().width() == Long.BYTES && new Coercions(source, target).isStoredAsSent();
  }

  static Rejection mismatch(WireColumn source, WalColumn target) {
    return Status.SCHEMA_MISMATCH.because(
        "cannot write %s to %s [column=%s]"
            .formatted(source.type(), ColumnType.nameOf(target.type()), target.name()));
  }

  /** Converts a timestamp to the unit of a timestamp column. */
  static long inUnitOf(WalColumn target, WireType unit, long timestamp) {
    boolean toNanos = ColumnType.isTimestampNano(target.type());
    if (unit == WireType.TIMESTAMP_NANOS && !toNanos) {
      return timestamp / 1000;
    }
    if (unit == WireType.TIMESTAMP && toNanos) {
      if (Math.abs(timestamp) > Long.MAX_VALUE / 1000) {
        throw Status.SCHEMA_MISMATCH.because(
            "timestamp " + timestamp + " overflows nanoseconds [column=" + target.name() + ']');
      }
      return timestamp * 1000;
    }
    return timestamp;
  }

  private @Nullable Appender choose() {
    if (isStoredAsSent()) {
      int width = source.type().width();
      return (from, to) -> target.putRun(source.address(from), (long) (to - from) * width);
    }
    return switch (source.type()) {
      case BOOLEAN -> is(ColumnType.BOOLEAN) || isNumber() ? integers() : asText();
      case BYTE, SHORT, INT, LONG -> fromInteger();
      case FLOAT, DOUBLE -> fromReal();
      case TIMESTAMP, TIMESTAMP_NANOS -> is(ColumnType.TIMESTAMP) ? timestamps() : asText();
      case GEOHASH -> fromGeohash();
      case DECIMAL64, DECIMAL128, DECIMAL256 -> isDecimal() ? each(this::putDecimal) : asText();
      case SYMBOL -> fromSymbol();
      case VARCHAR, BINARY -> fromBytes();
      case DOUBLE_ARRAY -> is(ColumnType.ARRAY) ? staged(this::stageArray) : null;
      case LONG_ARRAY -> null;
      case CHAR, DATE, IPV4, UUID, LONG256 -> asText();
    };
  }

  private boolean isStoredAsSent() {
    return switch (source.type()) {
      case BYTE -> is(ColumnType.BYTE);
      case SHORT -> is(ColumnType.SHORT);
      case CHAR -> is(ColumnType.CHAR);
      case INT -> is(ColumnType.INT);
      case IPV4 -> is(ColumnType.IPv4);
      case LONG -> is(ColumnType.LONG) || isTime();
      case DATE -> is(ColumnType.DATE);
      case FLOAT -> is(ColumnType.FLOAT);
      case DOUBLE -> is(ColumnType.DOUBLE);
      case UUID -> is(ColumnType.UUID);
      case LONG256 -> is(ColumnType.LONG256);
      default -> false;
    };
  }

  private @Nullable Appender fromInteger() {
    boolean isAddress = source.type() == WireType.INT && is(ColumnType.IPv4);
    return isNumber() || isTime() || isDecimal() || isAddress ? integers() : asTextOrSymbol();
  }

  private @Nullable Appender fromReal() {
    if (isNumber()) {
      return each(i -> target.putReal(source.real(i)));
    }
    return isDecimal() ? each(this::putRealAsDecimal) : asTextOrSymbol();
  }

  private @Nullable Appender fromGeohash() {
    return target.type() == ColumnType.getGeoHashTypeWithBits(source.parameter())
        ? each(i -> target.putTruncated(source.integer(i)))
        : asText();
  }

  private @Nullable Appender fromSymbol() {
    return is(ColumnType.SYMBOL)
        ? (from, to) -> target.putSymbols(source.symbols(), source.decoded(), from, to)
        : asText();
  }

  private @Nullable Appender fromBytes() {
    if (is(ColumnType.BINARY)) {
      return each(i -> target.putBinary(source.bytesAddress(i), source.bytesLength(i)));
    }
    if (TextValues.canParse(target)) {
      return each(i -> TextValues.parseInto(target, TextValues.format(source, i)));
    }
    if (source.type() == WireType.BINARY) {
      return null;
    }
    if (is(ColumnType.VARCHAR)) {
      return staged(i -> target.stageVarchar(source.bytesAddress(i), source.bytesLength(i)));
    }
    return is(ColumnType.CHAR) ? each(this::putFirstChar) : asTextOrSymbol();
  }

  private Appender integers() {
    return each(i -> target.putInteger(source.integer(i)));
  }

  private Appender timestamps() {
    return each(i -> target.data().putLong(inUnitOf(target, source.type(), source.integer(i))));
  }

  private @Nullable Appender asText() {
    return is(ColumnType.SYMBOL) ? null : asTextOrSymbol();
  }

  private @Nullable Appender asTextOrSymbol() {
    return is(ColumnType.STRING) || is(ColumnType.VARCHAR) || is(ColumnType.SYMBOL)
        ? each(i -> target.putText(TextValues.format(source, i)))
        : null;
  }

  private Appender each(IntConsumer put) {
    return (from, to) -> {
      for (int i = from; i < to; i++) {
        if (source.isReserved(i)) {
          target.putNull();
        } else {
          put.accept(i);
        }
      }
    };
  }

  /** For wire types that have no sentinel value for NULL. */
  private Appender staged(IntConsumer stage) {
    return (from, to) -> target.putStaged(from, to, stage);
  }

  private void putDecimal(int index) {
    long low = source.word(index, 0);
    boolean isLong = true;
    for (int word = 1; word < source.type().width() / Long.BYTES; word++) {
      isLong &= source.word(index, word) == low >> 63;
    }
    if (isLong && source.parameter() == ColumnType.getDecimalScale(target.type())) {
      target.putUnscaled(low);
    } else {
      target.putDecimal(source.decimal(index));
    }
  }

  private void putRealAsDecimal(int index) {
    if (Double.isInfinite(source.real(index))) {
      throw target.cannotHold(source.real(index));
    }
    target.putDecimal(new BigDecimal(TextValues.format(source, index)));
  }

  private void putFirstChar(int index) {
    String text = TextValues.format(source, index);
    target.data().putChar(text.isEmpty() ? 0 : text.charAt(0));
  }

  private void stageArray(int index) {
    int dimensions = source.arrayDimensions(index);
    if (dimensions != ColumnType.decodeArrayDimensionality(target.type())) {
      throw Status.SCHEMA_MISMATCH.because(
          "cannot write an array of %d dimensions to %s [column=%s]"
              .formatted(dimensions, ColumnType.nameOf(target.type()), target.name()));
    }
    target.stageArray(source.arrayShape(index), source.arrayEnd(index));
  }

  private boolean is(short tag) {
    return target.tag() == tag;
  }

  private boolean isNumber() {
    return is(ColumnType.BYTE)
        || is(ColumnType.SHORT)
        || is(ColumnType.INT)
        || is(ColumnType.LONG)
        || is(ColumnType.FLOAT)
        || is(ColumnType.DOUBLE);
  }

  private boolean isTime() {
    return is(ColumnType.DATE) || is(ColumnType.TIMESTAMP);
  }

  private boolean isDecimal() {
    return ColumnType.isDecimal(target.type());
  }
}
