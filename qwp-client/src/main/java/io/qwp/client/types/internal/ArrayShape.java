package io.qwp.client.types.internal;

import java.util.Arrays;

/** The rules for an array's dimensions. */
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
}
