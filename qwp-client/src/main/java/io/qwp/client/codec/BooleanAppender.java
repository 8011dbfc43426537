package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.QwpType;

/** A BOOLEAN column. It stages one byte per value, and packs them into bits when it is encoded. */
final class BooleanAppender extends ColumnBuffer {
  private final ByteWriter values = new ByteWriter();

  BooleanAppender(TableBuffer table, String name) {
    super(table, name, QwpType.BOOLEAN);
  }

  @Override
  public void appendBoolean(boolean value) {
    if (begin(values.size() % Byte.SIZE == 0 ? 1 : 0)) {
      values.writeByte(value ? 1 : 0);
    }
  }

  @Override
  void truncateValues(int count) {
    values.truncate(count);
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    byte[] flags = values.array();
    for (int first = from; first < to; first += Byte.SIZE) {
      int packed = 0;
      for (int i = Math.min(first + Byte.SIZE, to) - 1; i >= first; i--) {
        packed = packed << 1 | flags[i];
      }
      out.writeByte(packed);
    }
  }
}
