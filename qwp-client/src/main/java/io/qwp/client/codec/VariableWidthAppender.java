package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.types.QwpType;

/** A column of variable-width values, stored back to back with the end offset of each. */
abstract class VariableWidthAppender extends ColumnBuffer {
  final ByteWriter values = new ByteWriter();
  private final ByteWriter ends = new ByteWriter();

  VariableWidthAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  /** Makes the bytes written since {@code start} the open row's value, unless it has one. */
  final void endValue(int start, int extraWireBytes) {
    if (begin(values.size() - start + extraWireBytes)) {
      ends.writeInt(values.size());
    } else {
      values.truncate(start);
    }
  }

  final int startOf(int index) {
    return index == 0 ? 0 : LittleEndian.getInt(ends.array(), (index - 1) * Integer.BYTES);
  }

  @Override
  final void truncateValues(int count) {
    values.truncate(startOf(count));
    ends.truncate(count * Integer.BYTES);
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    out.writeBytes(values.array(), startOf(from), startOf(to) - startOf(from));
  }
}
