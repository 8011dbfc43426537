package io.qwp.flink.source.mapper;

import io.qwp.client.types.DoubleArray;
import java.util.Arrays;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;

/** Turns QuestDB's flat arrays into Flink's nested ones. QuestDB stores a NULL element as NaN. */
final class NestedArrays {
  private final int[] shape;
  private final double[] values;
  private int next;

  private NestedArrays(DoubleArray array) {
    this.shape = array.shape();
    this.values = array.values();
  }

  static ArrayData of(DoubleArray array, LogicalType type) {
    return new NestedArrays(array).take(0, type);
  }

  private ArrayData take(int dimension, LogicalType type) {
    LogicalType element = ((ArrayType) type).getElementType();
    int length = shape[dimension];
    if (element instanceof ArrayType) {
      Object[] rows = new Object[length];
      Arrays.setAll(rows, row -> take(dimension + 1, element));
      return new GenericArrayData(rows);
    }
    double[] row = Arrays.copyOfRange(values, next, next + length);
    next += length;
    return element.isNullable() && hasNaN(row)
        ? new GenericArrayData(
            Arrays.stream(row).mapToObj(v -> Double.isNaN(v) ? null : v).toArray(Double[]::new))
        : new GenericArrayData(row);
  }

  private static boolean hasNaN(double[] row) {
    for (double value : row) {
      if (Double.isNaN(value)) {
        return true;
      }
    }
    return false;
  }
}
