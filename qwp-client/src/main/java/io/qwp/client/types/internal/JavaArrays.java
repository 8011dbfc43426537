package io.qwp.client.types.internal;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Walks Java's nested primitive arrays, such as {@code double[][]}. */
public enum JavaArrays implements ArrayWalker<Object, Object> {
  INSTANCE;

  /**
   * Throws {@link IllegalArgumentException} unless the array is rectangular and has this element
   * type.
   */
  public int[] shapeOf(Object nested, Class<?> elementType) {
    int dimensions = 0;
    Class<?> type = nested.getClass();
    for (; type.isArray(); type = type.getComponentType()) {
      dimensions++;
    }
    if (type != elementType) {
      throw new IllegalArgumentException(
          "expected an array of " + elementType + ", but got " + nested.getClass().getTypeName());
    }
    int[] shape = new int[dimensions];
    if (!measure(nested, shape)) {
      throw new IllegalArgumentException(NOT_RECTANGULAR);
    }
    return shape;
  }

  @Override
  public int length(Object array) {
    return Array.getLength(array);
  }

  @Override
  public @Nullable Object inner(Object array, int index) {
    return ((Object[]) array)[index];
  }

  @Override
  public void copy(Object vector, Object target, int position) {
    System.arraycopy(vector, 0, target, position, length(vector));
  }
}
