package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.RowWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.jspecify.annotations.Nullable;

/** Lays Flink's nested arrays out row-major, in a buffer that it reuses. */
final class ArrayFlattener implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int UNKNOWN = -1;

  private int[] shape = new int[0];
  private double[] values = new double[0];
  private int count;

  void put(ArrayData array, int dimensions, int field, RowWriter out) {
    if (shape.length != dimensions) {
      shape = new int[dimensions];
    }
    Arrays.fill(shape, UNKNOWN);
    count = 0;
    if (!flatten(array, 0)) {
      out.reject(
          field,
          toList(array, dimensions),
          "its inner arrays must have one length, and not be NULL");
      return;
    }
    for (int i = 0; i < dimensions; i++) {
      shape[i] = Math.max(shape[i], 0);
    }
    out.putArray(field, shape, values);
  }

  /** Returns whether the array is rectangular. */
  private boolean flatten(ArrayData array, int dimension) {
    int length = array.size();
    if (shape[dimension] != UNKNOWN && shape[dimension] != length) {
      return false;
    }
    shape[dimension] = length;
    if (dimension < shape.length - 1) {
      for (int i = 0; i < length; i++) {
        if (array.isNullAt(i) || !flatten(array.getArray(i), dimension + 1)) {
          return false;
        }
      }
      return true;
    }
    if (values.length < count + length) {
      values = Arrays.copyOf(values, Math.max(count + length, 2 * values.length));
    }
    for (int i = 0; i < length; i++) {
      values[count++] = array.isNullAt(i) ? RowWriter.NULL_ELEMENT : array.getDouble(i);
    }
    return true;
  }

  private static List<@Nullable Object> toList(ArrayData array, int dimensions) {
    List<@Nullable Object> list = new ArrayList<>();
    for (int i = 0; i < array.size(); i++) {
      if (array.isNullAt(i)) {
        list.add(null);
      } else if (dimensions > 1) {
        list.add(toList(array.getArray(i), dimensions - 1));
      } else {
        list.add(array.getDouble(i));
      }
    }
    return list;
  }
}
