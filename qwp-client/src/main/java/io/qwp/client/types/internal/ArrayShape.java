package io.qwp.client.types.internal;

import java.lang.reflect.Array;
import java.util.Arrays;

/** The rules for an array's dimensions, and the flattening of nested Java arrays. */
public final class ArrayShape {
  public static final int MAX_DIMENSIONS = 32;
  public static final int MAX_LENGTH = (1 << 28) - 1;

  private ArrayShape() {}

  /** Returns the number of elements, or throws {@link IllegalArgumentException} past a limit. */
  public static int elementCount(int[] shape) {
    if (shape.length < 1 || shape.length > MAX_DIMENSIONS) {
      throw new IllegalArgumentException(
          "an array has 1 to 32 dimensions, but got " + shape.length);
    }
    long count = 1;
    for (int length : shape) {
      if (length < 0 || length > MAX_LENGTH) {
        throw new IllegalArgumentException(
            "an array dimension has 0 to " + MAX_LENGTH + " elements, but got " + length);
      }
      // Saturates, because a later dimension of 0 still makes the array empty.
      count = Math.min(count * length, MAX_LENGTH + 1L);
    }
    if (count > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "an array of shape " + Arrays.toString(shape) + " has over " + MAX_LENGTH + " elements");
    }
    return (int) count;
  }

  public static void check(int[] shape, int valueCount) {
    int expected = elementCount(shape);
    if (expected != valueCount) {
      throw new IllegalArgumentException(
          "an array of shape %s has %d values, but got %d"
              .formatted(Arrays.toString(shape), expected, valueCount));
    }
  }

  /** The shape of a nested array, judged by the first element of each dimension. */
  public static int[] of(Object nested, Class<?> elementType) {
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
    Object level = nested;
    for (int i = 0; i < dimensions && level != null; i++) {
      shape[i] = Array.getLength(level);
      level = shape[i] > 0 ? Array.get(level, 0) : null;
    }
    return shape;
  }

  /** Copies the values row-major into {@code target} and returns the next free position. */
  public static int flatten(
      Object nested, int[] shape, int dimension, Object target, int position) {
    if (nested == null || Array.getLength(nested) != shape[dimension]) {
      throw new IllegalArgumentException(
          "an array must be rectangular: every element of dimension %d needs %d values"
              .formatted(dimension, shape[dimension]));
    }
    if (dimension == shape.length - 1) {
      System.arraycopy(nested, 0, target, position, shape[dimension]);
      return position + shape[dimension];
    }
    int next = position;
    for (Object inner : (Object[]) nested) {
      next = flatten(inner, shape, dimension + 1, target, next);
    }
    return next;
  }
}
