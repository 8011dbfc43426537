package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.encode.ArrayWriter;
import org.apache.flink.table.data.ArrayData;
import org.jspecify.annotations.Nullable;

/** Puts Flink's nested arrays of doubles into rows. */
final class ArrayDataWriter extends ArrayWriter<ArrayData> {
  private static final long serialVersionUID = 1L;

  @Override
  public int length(ArrayData array) {
    return array.size();
  }

  @Override
  public @Nullable ArrayData inner(ArrayData array, int index) {
    return array.isNullAt(index) ? null : array.getArray(index);
  }

  @Override
  public void copy(ArrayData vector, double[] target, int position) {
    for (int i = 0, length = vector.size(); i < length; i++) {
      target[position + i] = vector.isNullAt(i) ? RowWriter.NULL_ELEMENT : vector.getDouble(i);
    }
  }
}
