package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.questdb.cairo.sql.Record;
import io.questdb.cairo.vm.MemoryCARWImpl;
import io.questdb.std.MemoryTag;
import io.qwp.server.wire.WireType;
import java.util.BitSet;

/** One column of the staged rows: which rows are null, and the values of the others. */
abstract class ResultColumn implements AutoCloseable {
  private static final int FIRST_PAGE_BYTES = 4096;

  final WireType type;
  final MemoryCARWImpl values =
      new MemoryCARWImpl(FIRST_PAGE_BYTES, Integer.MAX_VALUE, MemoryTag.NATIVE_DEFAULT);

  private final BitSet nulls = new BitSet();
  private int rows;

  ResultColumn(WireType type) {
    this.type = type;
  }

  /** Stages a row's value and returns true, or returns false if it is null. */
  abstract boolean addValue(Record record);

  /** Stages stored values in bulk and returns true, or returns false if that cannot be done. */
  boolean addValues(long page, long from, int count) {
    return false;
  }

  /** Marks a row of the range that {@link #addValues} is staging. */
  final void markNull(int rowInRange) {
    nulls.set(rows + rowInRange);
  }

  /** Writes the type's prefix, and the values {@code from..to-1}. */
  abstract void writeValues(ByteBuf out, int from, int to, ResultDictionary dictionary);

  final void add(Record record) {
    if (!addValue(record)) {
      nulls.set(rows);
    }
    rows++;
  }

  /** Stages a range of a column's page; false means that it must be read row by row. */
  final boolean addAll(long page, long from, int count) {
    boolean added = addValues(page, from, count);
    rows += added ? count : 0;
    return added;
  }

  /** Writes the column block of the rows {@code from..to-1}. */
  final void write(ByteBuf out, int from, int to, ResultDictionary dictionary) {
    BitSet range = nulls.get(from, to);
    out.writeBoolean(!range.isEmpty());
    if (!range.isEmpty()) {
      byte[] bitmap = range.toByteArray();
      out.writeBytes(bitmap).writeZero((to - from + 7) / 8 - bitmap.length);
    }
    int firstValue = from - nulls.get(0, from).cardinality();
    writeValues(out, firstValue, firstValue + to - from - range.cardinality(), dictionary);
  }

  void clear() {
    values.jumpTo(0);
    nulls.clear();
    rows = 0;
  }

  @Override
  public final void close() {
    values.close();
  }
}
