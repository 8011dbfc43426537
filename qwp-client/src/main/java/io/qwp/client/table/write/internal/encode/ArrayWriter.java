package io.qwp.client.table.write.internal.encode;

import io.qwp.client.table.write.RowWriter;
import io.qwp.client.types.internal.ArrayShape;
import io.qwp.client.types.internal.ArrayWalker;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts an engine's nested arrays of doubles into rows, through buffers that it reuses. A subclass
 * copies a NULL element as {@link RowWriter#NULL_ELEMENT}. Not thread-safe.
 */
public abstract class ArrayWriter<A> implements ArrayWalker<A, double[]>, Serializable {
  private static final long serialVersionUID = 1L;

  private int[] shape = new int[0];
  private double[] values = new double[0];

  /** Puts the array, or rejects the row if the array is not rectangular. */
  public final void put(A array, int dimensions, int field, RowWriter out) {
    if (shape.length != dimensions) {
      shape = new int[dimensions];
    }
    if (!measure(array, shape)) {
      out.reject(field, toList(array, dimensions), NOT_RECTANGULAR);
      return;
    }
    int count = ArrayShape.elementCount(shape);
    if (values.length < count) {
      values = new double[Math.max(count, 2 * values.length)];
    }
    flatten(array, dimensions, values, 0);
    out.putArray(field, shape, values);
  }

  /** The array as nested lists, which the report of a bad row shows. */
  private List<@Nullable Object> toList(A array, int dimensions) {
    List<@Nullable Object> list = new ArrayList<>();
    if (dimensions > 1) {
      for (int i = 0; i < length(array); i++) {
        A inner = inner(array, i);
        list.add(inner == null ? null : toList(inner, dimensions - 1));
      }
      return list;
    }
    double[] vector = new double[length(array)];
    copy(array, vector, 0);
    for (double element : vector) {
      list.add(isNullElement(element) ? null : element);
    }
    return list;
  }

  static boolean isNullElement(double element) {
    return Double.doubleToRawLongBits(element)
        == Double.doubleToRawLongBits(RowWriter.NULL_ELEMENT);
  }
}
