package io.qwp.client.types;

import io.qwp.client.types.internal.ArrayShape;
import io.qwp.client.types.internal.JavaArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A rectangular array of doubles, row-major. It shares the arrays that it is given and returns. */
public final class DoubleArray {
  private final int[] shape;
  private final double[] values;

  /**
   * Wraps the values, in row-major order, without copying them.
   *
   * @throws IllegalArgumentException if their number does not match the shape
   */
  public DoubleArray(int[] shape, double[] values) {
    ArrayShape.check(shape, values.length);
    this.shape = shape;
    this.values = values;
  }

  /** Copies a {@code double[]}, {@code double[][]} and so on, which must be rectangular. */
  public static DoubleArray of(Object nested) {
    int[] shape = JavaArrays.INSTANCE.shapeOf(nested, double.class);
    double[] values = new double[ArrayShape.elementCount(shape)];
    JavaArrays.INSTANCE.flatten(nested, shape.length, values, 0);
    return new DoubleArray(shape, values);
  }

  /** Returns the length of each dimension, outermost first. The array is shared. */
  public int[] shape() {
    return shape;
  }

  /** Returns all elements in row-major order, with NaN for NULL. The array is shared. */
  public double[] values() {
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DoubleArray that
        && Arrays.equals(shape, that.shape)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(shape) + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.toString(values) + " of shape " + Arrays.toString(shape);
  }
}
