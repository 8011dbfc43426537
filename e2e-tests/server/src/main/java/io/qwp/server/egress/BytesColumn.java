package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.questdb.cairo.sql.Record;
import io.questdb.std.IntList;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.WireType;
import io.qwp.server.wire.WireWriter;

/** A column whose values differ in size: text, binary, arrays, and symbols that have no table. */
final class BytesColumn extends ResultColumn {
  private final ValueReader reader;
  private final IntList ends = new IntList();

  BytesColumn(WireType type, ValueReader reader) {
    super(type);
    this.reader = reader;
  }

  @Override
  boolean addValue(Record record) {
    boolean present = reader.read(record, values);
    if (present) {
      ends.add(Math.toIntExact(values.getAppendOffset()));
    }
    return present;
  }

  @Override
  void writeValues(ByteBuf out, int from, int to, ResultDictionary dictionary) {
    if (type == WireType.SYMBOL) {
      for (int i = from; i < to; i++) {
        String symbol = Memory.getString(values.addressOf(start(i)), start(i + 1) - start(i));
        WireWriter.varint(out, dictionary.idOf(symbol));
      }
      return;
    }
    if (type == WireType.VARCHAR || type == WireType.BINARY) {
      for (int i = from; i <= to; i++) {
        out.writeIntLE(start(i) - start(from));
      }
    }
    Memory.append(out, values.addressOf(start(from)), start(to) - start(from));
  }

  @Override
  void clear() {
    super.clear();
    ends.clear();
  }

  private int start(int index) {
    return index == 0 ? 0 : ends.getQuick(index - 1);
  }
}
