package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.QwpType;

/** A VARCHAR or BINARY column. */
final class BytesAppender extends VariableWidthAppender {
  BytesAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  @Override
  public void appendBytes(byte[] source, int offset, int length) {
    int start = values.size();
    values.writeBytes(source, offset, length);
    endValue(start, Integer.BYTES);
  }

  @Override
  public void appendText(CharSequence text) {
    if (type != QwpType.VARCHAR) {
      throw wrongType("text");
    }
    int start = values.size();
    values.writeUtf8(text);
    endValue(start, Integer.BYTES);
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    int base = startOf(from);
    for (int index = from; index <= to; index++) {
      out.writeInt(startOf(index) - base);
    }
    super.writeValues(from, to, encoder, out);
  }
}
