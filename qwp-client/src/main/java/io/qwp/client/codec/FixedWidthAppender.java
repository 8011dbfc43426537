package io.qwp.client.codec;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.QwpType;

/** A fixed-width column whose values are not 64 bits wide. They are staged in wire format. */
final class FixedWidthAppender extends ColumnBuffer {
  private final ByteWriter values = new ByteWriter();

  FixedWidthAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  @Override
  public void appendByte(byte value) {
    if (begin(type == QwpType.BYTE, "a byte", Byte.BYTES)) {
      values.writeByte(value);
    }
  }

  @Override
  public void appendShort(short value) {
    if (begin(type == QwpType.SHORT, "a short", Short.BYTES)) {
      values.writeShort(value);
    }
  }

  @Override
  public void appendChar(char value) {
    if (begin(type == QwpType.CHAR, "a char", Character.BYTES)) {
      values.writeShort(value);
    }
  }

  @Override
  public void appendInt(int value) {
    if (begin(type == QwpType.INT || type == QwpType.IPV4, "an int", Integer.BYTES)) {
      values.writeInt(value);
    }
  }

  @Override
  public void appendFloat(float value) {
    if (begin(type == QwpType.FLOAT, "a float", Float.BYTES)) {
      values.writeInt(Float.floatToRawIntBits(value));
    }
  }

  @Override
  public void appendLong128(long low, long high) {
    if (begin(type == QwpType.UUID, "a 128-bit value", 2 * Long.BYTES)) {
      values.writeLong(low);
      values.writeLong(high);
    }
  }

  @Override
  public void appendLong256(long word0, long word1, long word2, long word3) {
    if (begin(type == QwpType.LONG256, "a 256-bit value", 4 * Long.BYTES)) {
      values.writeLong(word0);
      values.writeLong(word1);
      values.writeLong(word2);
      values.writeLong(word3);
    }
  }

  @Override
  void truncateValues(int count) {
    values.truncate(count * type.width());
  }

  @Override
  void writeValues(int from, int to, FrameEncoder encoder, ByteWriter out) {
    out.writeBytes(values.array(), from * type.width(), (to - from) * type.width());
  }

  private boolean begin(boolean accepted, String given, int width) {
    if (!accepted) {
      throw wrongType(given);
    }
    return begin(width);
  }
}
