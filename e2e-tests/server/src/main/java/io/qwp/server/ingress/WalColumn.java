package io.qwp.server.ingress;

import io.questdb.cairo.ColumnType;
import io.questdb.cairo.TableWriter;
import io.questdb.cairo.VarcharTypeDriver;
import io.questdb.cairo.arr.ArrayTypeDriver;
import io.questdb.cairo.arr.BorrowedArray;
import io.questdb.cairo.vm.MemoryPMARImpl;
import io.questdb.cairo.wal.WalWriter;
import io.questdb.std.str.DirectUtf8String;
import io.questdb.std.str.Utf8String;
import io.questdb.std.str.Utf8s;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;

/** Appends to one column of a WAL segment, refusing values that its type cannot hold. */
final class WalColumn {
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  private final WalWriter writer;
  private final TableWriter.Row row;
  private final BulkWriter bulk;
  private final int index;
  private final int type;
  private final MemoryPMARImpl data;
  private final Runnable nullAppender;
  private final SymbolKeys symbolKeys = new SymbolKeys();
  private final DirectUtf8String utf8 = new DirectUtf8String();
  private final BorrowedArray array = new BorrowedArray();

  WalColumn(WalWriter writer, TableWriter.Row row, int index, BulkWriter bulk) {
    this.bulk = bulk;
    this.writer = writer;
    this.row = row;
    this.index = index;
    this.type = writer.getMetadata().getColumnType(index);
    this.data = WalAccess.data(writer, index);
    this.nullAppender = WalAccess.nullAppender(writer, index);
  }

  String name() {
    return writer.getMetadata().getColumnName(index);
  }

  int type() {
    return type;
  }

  short tag() {
    return ColumnType.tagOf(type);
  }

  MemoryPMARImpl data() {
    return data;
  }

  void putNull() {
    nullAppender.run();
  }

  /** Appends to a number, date, timestamp or decimal column. */
  void putInteger(long value) {
    switch (tag()) {
      case ColumnType.FLOAT -> data.putFloat((float) value);
      case ColumnType.DOUBLE -> data.putDouble((double) value);
      default -> {
        int unusedBits = Long.SIZE - Byte.SIZE * ColumnType.sizeOf(type);
        if (ColumnType.isDecimal(type)) {
          putDecimal(BigDecimal.valueOf(value));
        } else if (value << unusedBits >> unusedBits == value) {
          putTruncated(value);
        } else {
          throw cannotHold(value);
        }
      }
    }
  }

  /** Appends to a FLOAT, DOUBLE or integer column. */
  void putReal(double value) {
    if (tag() == ColumnType.DOUBLE) {
      data.putDouble(value);
    } else if (tag() == ColumnType.FLOAT) {
      data.putFloat((float) value);
    } else if (value == Math.rint(value) && Math.abs(value) < 0x1p63) {
      putInteger((long) value);
    } else {
      throw cannotHold(value);
    }
  }

  /** Appends as many low bytes as the column is wide, at most eight. */
  void putTruncated(long value) {
    switch (ColumnType.sizeOf(type)) {
      case Byte.BYTES -> data.putByte((byte) value);
      case Short.BYTES -> data.putShort((short) value);
      case Integer.BYTES -> data.putInt((int) value);
      default -> data.putLong(value);
    }
  }

  void putDecimal(BigDecimal value) {
    int scale = ColumnType.getDecimalScale(type);
    BigDecimal exact = value.stripTrailingZeros();
    long wholeDigits = exact.signum() == 0 ? 0 : (long) exact.precision() - exact.scale();
    if (exact.scale() > scale || wholeDigits > ColumnType.getDecimalPrecision(type) - scale) {
      throw cannotHold(value);
    }
    BigInteger unscaled = exact.setScale(scale).unscaledValue();
    putDecimalWords(
        unscaled.shiftRight(192).longValue(),
        unscaled.shiftRight(128).longValue(),
        unscaled.shiftRight(64).longValue(),
        unscaled.longValue());
  }

  /** Appends a decimal that already has the column's scale. */
  void putUnscaled(long unscaled) {
    int precision = ColumnType.getDecimalPrecision(type);
    if (precision < POWERS_OF_TEN.length
        && (unscaled >= POWERS_OF_TEN[precision] || unscaled <= -POWERS_OF_TEN[precision])) {
      throw cannotHold(BigDecimal.valueOf(unscaled, ColumnType.getDecimalScale(type)));
    }
    long sign = unscaled >> 63;
    putDecimalWords(sign, sign, sign, unscaled);
  }

  /** Appends to a STRING, VARCHAR or SYMBOL column. */
  void putText(String text) {
    switch (tag()) {
      case ColumnType.SYMBOL -> putSymbol(text);
      case ColumnType.STRING -> aux().putLong(data.putStr(text));
      default -> VarcharTypeDriver.appendValue(aux(), data, new Utf8String(text));
    }
  }

  /**
   * Appends the values that {@code stage} gives to {@link #stageVarchar} or {@link #stageArray}.
   */
  void putStaged(int from, int to, IntConsumer stage) {
    bulk.startStaging();
    for (int i = from; i < to; i++) {
      stage.accept(i);
    }
    bulk.appendStaged(ColumnType.getDriver(type), to - from, aux(), data);
  }

  void stageVarchar(long address, int length) {
    utf8.of(address, address + length, Utf8s.isAscii(address, length));
    VarcharTypeDriver.appendValue(bulk.stagedAux, bulk.stagedData, utf8);
  }

  /** The engine's own {@code putBin} would store an empty value as NULL. */
  void putBinary(long address, int length) {
    data.putLong(length);
    data.putBlockOfBytes(address, length);
    aux().putLong(data.getAppendOffset());
  }

  /** Stages an array whose elements follow its lengths in memory. */
  void stageArray(long shape, long end) {
    long elements = shape + (long) ColumnType.decodeArrayDimensionality(type) * Integer.BYTES;
    array.clear();
    ArrayTypeDriver.appendValue(
        bulk.stagedAux, bulk.stagedData, array.of(type, shape, elements, (int) (end - elements)));
  }

  /** Appends symbols, looking each distinct one up once per transaction. */
  void putSymbols(SymbolDictionary dictionary, long[] ids, int from, int to) {
    int[] keys = symbolKeys.of(dictionary);
    long bytes = (long) (to - from) * Integer.BYTES;
    long run = scratch(bytes);
    for (int i = 0; i < to - from; i++) {
      int id = (int) ids[from + i];
      if (keys[id] == SymbolKeys.UNKNOWN) {
        symbolKeys.remember(id, keyOf(dictionary.get(id)));
      }
      Memory.putInt(run + (long) i * Integer.BYTES, keys[id]);
    }
    putRun(run, bytes);
  }

  /** Appends a whole column of 64-bit values that need no conversion. */
  void putWordsAmongNulls(WireColumn source, int rows) {
    long nullWord =
        tag() == ColumnType.DOUBLE ? Double.doubleToRawLongBits(Double.NaN) : Long.MIN_VALUE;
    long bytes = (long) rows * Long.BYTES;
    long run = scratch(bytes);
    for (int i = 0, value = 0; i < rows; i++) {
      Memory.putLong(
          run + (long) i * Long.BYTES, source.isNull(i) ? nullWord : source.word(value++, 0));
    }
    putRun(run, bytes);
  }

  /** Returns memory in which to prepare a run. */
  long scratch(long bytes) {
    return bulk.scratch(bytes);
  }

  /** Appends values that are already in the column's stored form. */
  void putRun(long address, long bytes) {
    bulk.append(data, address, bytes);
  }

  /** The engine numbers new symbols afresh in each transaction. */
  void startTransaction() {
    symbolKeys.clear();
  }

  Rejection cannotHold(Object value) {
    return Status.WRITE_ERROR.because(
        "value %s does not fit %s [column=%s]".formatted(value, ColumnType.nameOf(type), name()));
  }

  private void putSymbol(String symbol) {
    row.putSym(index, symbol);
    WalAccess.forgetRowValue(writer, index);
  }

  /** The only way to learn a symbol's key from the engine is to append the symbol. */
  private int keyOf(String symbol) {
    putSymbol(symbol);
    // Step back first: at the end of a page, the append address is in one that is not mapped.
    data.jumpTo(data.getAppendOffset() - Integer.BYTES);
    return Memory.getInt(data.getAppendAddress());
  }

  private void putDecimalWords(long hh, long hl, long lh, long ll) {
    switch (tag()) {
      case ColumnType.DECIMAL256 -> data.putDecimal256(hh, hl, lh, ll);
      case ColumnType.DECIMAL128 -> data.putDecimal128(lh, ll);
      default -> putTruncated(ll);
    }
  }

  private MemoryPMARImpl aux() {
    return WalAccess.aux(writer, index);
  }
}
