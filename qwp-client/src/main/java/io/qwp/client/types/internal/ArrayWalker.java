package io.qwp.client.types.internal;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Flattens nested arrays in row-major order. An implementation only says how to read its own kind
 * of array.
 *
 * @param <A> an array at any level of nesting
 * @param <V> the primitive array that receives the elements
 */
public interface ArrayWalker<A, V> {
  /** Why an array for which {@link #measure} returns false is refused. */
  String NOT_RECTANGULAR =
      "an array must be rectangular: its inner arrays must have one length, and not be NULL";

  int length(A array);

  @Nullable A inner(A array, int index);

  /** Copies the elements of an innermost array to {@code target}, from {@code position} on. */
  void copy(A vector, V target, int position);

  /**
   * Fills {@code shape}, whose length is the number of dimensions, and returns whether the array is
   * rectangular. The dimensions below an empty one have length 0.
   */
  default boolean measure(A array, int[] shape) {
    Arrays.fill(shape, 0);
    return measure(array, shape, 0, true);
  }

  private boolean measure(@Nullable A array, int[] shape, int dimension, boolean first) {
    if (array == null || (!first && length(array) != shape[dimension])) {
      return false;
    }
    shape[dimension] = length(array);
    for (int i = 0; dimension + 1 < shape.length && i < shape[dimension]; i++) {
      if (!measure(inner(array, i), shape, dimension + 1, first && i == 0)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Copies all elements of a rectangular array to {@code target}, and returns the next free
   * position.
   */
  default int flatten(A array, int dimensions, V target, int position) {
    int length = length(array);
    if (dimensions == 1) {
      copy(array, target, position);
      return position + length;
    }
    int next = position;
    for (int i = 0; i < length; i++) {
      next = flatten(Objects.requireNonNull(inner(array, i)), dimensions - 1, target, next);
    }
    return next;
  }
}
