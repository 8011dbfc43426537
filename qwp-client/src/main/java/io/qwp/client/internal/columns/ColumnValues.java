package io.qwp.client.internal.columns;

import io.qwp.client.internal.bytes.LittleEndian;

/** The location of a decoded column's values, which are packed without their NULLs. */
public final class ColumnValues {
  public final byte[] array;
  public final int start;
  public final int length;

  /** The scale of a decimal, or the bits of a geohash. */
  public final int parameter;

  /**
   * For variable-width values: the 32-bit offset of each value from {@link #start}, followed by the
   * end offset.
   */
  final byte[] offsets;

  final int offsetsStart;

  private ColumnValues(
      byte[] array, int start, int length, int parameter, byte[] offsets, int offsetsStart) {
    this.array = array;
    this.start = start;
    this.length = length;
    this.parameter = parameter;
    this.offsets = offsets;
    this.offsetsStart = offsetsStart;
  }

  public static ColumnValues fixed(byte[] array, int start, int length, int parameter) {
    return new ColumnValues(array, start, length, parameter, array, 0);
  }

  public static ColumnValues variable(
      byte[] array, int start, int length, byte[] offsets, int offsetsStart) {
    return new ColumnValues(array, start, length, 0, offsets, offsetsStart);
  }

  /** The index in {@link #array} at which a value of varying size starts. */
  public int offset(int index) {
    return start + LittleEndian.getInt(offsets, offsetsStart + index * Integer.BYTES);
  }
}
