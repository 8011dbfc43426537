package io.qwp.beam.internal.types;

import io.qwp.client.table.write.RowWriter;
import io.qwp.client.types.DoubleArray;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.jspecify.annotations.Nullable;

/** Converts between Beam's lists of lists and QuestDB's rectangular DOUBLE arrays. */
public final class NestedLists {
  private NestedLists() {}

  /** How deep the type nests collections around DOUBLE; 0 for any other type. */
  public static int dimensions(FieldType type) {
    int dimensions = 0;
    for (FieldType inner = type; inner.getTypeName() != TypeName.DOUBLE; dimensions++) {
      inner = inner.getCollectionElementType();
      if (inner == null) {
        return 0;
      }
    }
    return dimensions;
  }

  public static FieldType type(int dimensions) {
    return dimensions == 0
        ? FieldType.DOUBLE.withNullable(true)
        : FieldType.array(type(dimensions - 1));
  }

  public static boolean allowsNullElements(FieldType type) {
    FieldType inner = type.getCollectionElementType();
    return inner == null ? Nullability.allowsNull(type) : allowsNullElements(inner);
  }

  public static void put(RowWriter row, int field, Object nested, int dimensions) {
    int[] shape = new int[dimensions];
    List<@Nullable Object> level = List.of(nested);
    for (int dimension = 0; dimension < dimensions && !level.isEmpty(); dimension++) {
      List<@Nullable Object> next = new ArrayList<>();
      for (int i = 0; i < level.size(); i++) {
        if (level.get(i) instanceof Iterable<?> items) {
          items.forEach(next::add);
        }
        if (i == 0) {
          shape[dimension] = next.size();
        }
        if (level.get(i) == null || next.size() != (i + 1L) * shape[dimension]) {
          row.reject(field, nested, "an array must be rectangular");
          return;
        }
      }
      level = next;
    }
    double[] values = new double[level.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = level.get(i) instanceof Double value ? value : RowWriter.NULL_ELEMENT;
    }
    row.putArray(field, shape, values);
  }

  /** QuestDB's NULL element is a NaN, and stays one where the elements cannot be null. */
  public static List<@Nullable Object> of(DoubleArray array, boolean nullElements) {
    return slice(array, 0, 0, array.values().length, nullElements);
  }

  private static List<@Nullable Object> slice(
      DoubleArray array, int dimension, int from, int length, boolean nullElements) {
    int size = array.shape()[dimension];
    List<@Nullable Object> items = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      if (dimension + 1 < array.shape().length) {
        items.add(
            slice(array, dimension + 1, from + i * (length / size), length / size, nullElements));
      } else {
        double value = array.values()[from + i];
        items.add(nullElements && Double.isNaN(value) ? null : value);
      }
    }
    return items;
  }
}
