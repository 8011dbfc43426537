package io.qwp.server.egress;

import io.netty.buffer.ByteBuf;
import io.questdb.cairo.sql.Record;
import io.qwp.server.wire.Gorilla;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.WireType;

/** A column whose values all have one width. They are staged as they go on the wire. */
class FixedColumn extends ResultColumn {
  private final int width;
  private final ValueReader reader;

  FixedColumn(WireType type, int width, ValueReader reader) {
    super(type);
    this.width = width;
    this.reader = reader;
  }

  @Override
  final boolean addValue(Record record) {
    return reader.read(record, values);
  }

  @Override
  final boolean addValues(long page, long from, int count) {
    long start = page + from * width;
    boolean copyable =
        switch (type) {
          case BOOLEAN, BYTE, SHORT, CHAR -> true;
          case INT, SYMBOL -> !containsInt(start, count, Integer.MIN_VALUE);
          case IPV4 -> !containsInt(start, count, 0);
          case LONG, DATE, TIMESTAMP, TIMESTAMP_NANOS, DECIMAL64 -> !containsMinLong(start, count);
          case DOUBLE -> !containsNaN(start, count);
          default -> false;
        };
    if (copyable) {
      values.putBlockOfBytes(start, (long) count * width);
    } else if (type == WireType.DOUBLE || type == WireType.LONG) {
      addWordsAmongNulls(start, count);
    } else {
      return false;
    }
    return true;
  }

  private void addWordsAmongNulls(long start, int count) {
    boolean doubles = type == WireType.DOUBLE;
    for (int i = 0; i < count; i++) {
      long word = Memory.getLong(start + (long) i * Long.BYTES);
      if (doubles ? Double.isNaN(Double.longBitsToDouble(word)) : word == Long.MIN_VALUE) {
        markNull(i);
      } else {
        values.putLong(word);
      }
    }
  }

  @Override
  void writeValues(ByteBuf out, int from, int to, ResultDictionary dictionary) {
    long start = address(from);
    switch (type) {
      case BOOLEAN -> writeBits(out, start, to - from);
      case DATE, TIMESTAMP, TIMESTAMP_NANOS -> Gorilla.encode(start, to - from, out);
      default -> Memory.append(out, start, (to - from) * width);
    }
  }

  final long address(int index) {
    return values.addressOf((long) index * width);
  }

  private static void writeBits(ByteBuf out, long flags, int count) {
    for (int first = 0; first < count; first += 8) {
      int bits = 0;
      for (int i = 0; i < Math.min(8, count - first); i++) {
        bits |= (Memory.getByte(flags + first + i) & 1) << i;
      }
      out.writeByte(bits);
    }
  }

  private static boolean containsInt(long start, int count, int value) {
    for (int i = 0; i < count; i++) {
      if (Memory.getInt(start + (long) i * Integer.BYTES) == value) {
        return true;
      }
    }
    return false;
  }

  private static boolean containsMinLong(long start, int count) {
    for (int i = 0; i < count; i++) {
      if (Memory.getLong(start + (long) i * Long.BYTES) == Long.MIN_VALUE) {
        return true;
      }
    }
    return false;
  }

  private static boolean containsNaN(long start, int count) {
    for (int i = 0; i < count; i++) {
      if (Double.isNaN(Memory.getDouble(start + (long) i * Double.BYTES))) {
        return true;
      }
    }
    return false;
  }
}
