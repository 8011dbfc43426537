package io.qwp.beam.internal.types;

import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.encode.ArrayWriter;
import io.qwp.client.types.DoubleArray;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.jspecify.annotations.Nullable;

/** Converts between Beam's lists of lists and QuestDB's rectangular DOUBLE arrays. */
public final class NestedLists {
  private NestedLists() {}

  /** Returns how many levels of collections enclose a DOUBLE, or 0 for any other type. */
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
    new ListWriter().put(listOf(nested), dimensions, field, row);
  }

  /**
   * Converts an array to nested lists. QuestDB stores a NULL element as NaN, which becomes null if
   * {@code nullElements} is set and otherwise stays NaN.
   */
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

  /** Beam's ARRAY can be any collection, and its ITERABLE need not be a collection at all. */
  private static List<?> listOf(Object items) {
    if (items instanceof List<?> list && items instanceof RandomAccess) {
      return list;
    }
    List<@Nullable Object> copy = new ArrayList<>();
    ((Iterable<?>) items).forEach(copy::add);
    return copy;
  }

  private static final class ListWriter extends ArrayWriter<List<?>> {
    private static final long serialVersionUID = 1L;

    @Override
    public int length(List<?> array) {
      return array.size();
    }

    @Override
    public @Nullable List<?> inner(List<?> array, int index) {
      Object items = array.get(index);
      return items == null ? null : listOf(items);
    }

    @Override
    public void copy(List<?> vector, double[] target, int position) {
      for (int i = 0; i < vector.size(); i++) {
        target[position + i] =
            vector.get(i) instanceof Double value ? value : RowWriter.NULL_ELEMENT;
      }
    }
  }
}
