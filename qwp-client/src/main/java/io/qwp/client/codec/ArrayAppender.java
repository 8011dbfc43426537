package io.qwp.client.codec;

import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.ArrayShape;

/**
 * A DOUBLE_ARRAY or LONG_ARRAY column. The server requires all arrays of a block to have the same
 * number of dimensions.
 */
final class ArrayAppender extends VariableWidthAppender {
  private final int[] vectorShape = new int[1];

  ArrayAppender(TableBuffer table, String name, QwpType type) {
    super(table, name, type);
  }

  @Override
  public void appendDoubleArray(int[] shape, double[] elements) {
    if (type != QwpType.DOUBLE_ARRAY) {
      throw wrongType("an array of double");
    }
    int start = values.size();
    int count = writeShape(shape, elements.length);
    int at = values.claim(count * Long.BYTES);
    byte[] target = values.array();
    for (int i = 0; i < count; i++) {
      LittleEndian.putLong(target, at + i * Long.BYTES, Double.doubleToRawLongBits(elements[i]));
    }
    endValue(start, 0);
  }

  @Override
  public void appendDoubleVector(double[] elements) {
    vectorShape[0] = elements.length;
    appendDoubleArray(vectorShape, elements);
  }

  @Override
  public void appendLongArray(int[] shape, long[] elements) {
    if (type != QwpType.LONG_ARRAY) {
      throw wrongType("an array of long");
    }
    int start = values.size();
    int count = writeShape(shape, elements.length);
    for (int i = 0; i < count; i++) {
      values.writeLong(elements[i]);
    }
    endValue(start, 0);
  }

  private int writeShape(int[] shape, int available) {
    int count = ArrayShape.elementCount(shape);
    if (count > available) {
      throw new IllegalArgumentException(
          "the array's shape calls for %d elements, but it has %d".formatted(count, available));
    }
    if (count > Frame.MAX_BYTES / Long.BYTES) {
      throw new IllegalArgumentException(
          "an array of %d elements is larger than any frame".formatted(count));
    }
    if (!isEmpty() && values.array()[0] != shape.length) {
      throw new IllegalArgumentException(
          "the staged arrays have %d dimensions, but this one has %d"
              .formatted(values.array()[0], shape.length));
    }
    values.writeByte(shape.length);
    for (int length : shape) {
      values.writeInt(length);
    }
    return count;
  }
}
