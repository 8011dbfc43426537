package io.qwp.flink.sink.internal;

import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;

/**
 * Reads fields directly from a binary row's memory. Flink's getters allocate an object for each
 * string, decimal and timestamp.
 *
 * <p>A header of null bits is followed by a slot of eight bytes for each field. For a value of
 * variable length, a set top bit means that the top byte has the length and the other bytes have
 * the value. Otherwise the upper half is an offset into the row, and the lower half is the length
 * or, for a timestamp, the nanoseconds within the millisecond.
 */
final class BinaryRows {
  private static final int INLINE_LENGTH_SHIFT = 56;
  private static final int INLINE_LENGTH_MASK = 0x7F;

  private BinaryRows() {}

  /** Whether the row is binary and lies in a single memory segment. */
  static boolean isFlat(RowData row) {
    return BinaryRowData.LITTLE_ENDIAN
        && row instanceof BinaryRowData binary
        && binary.getSegments().length == 1;
  }

  static int firstSlot(BinaryRowData row) {
    return row.getOffset() + BinaryRowData.calculateBitSetWidthInBytes(row.getArity());
  }

  static boolean isNull(MemorySegment memory, int rowStart, int field) {
    int bit = field + BinaryRowData.HEADER_SIZE_IN_BITS;
    return (memory.get(rowStart + (bit >>> 3)) & 1 << (bit & 7)) != 0;
  }

  /** Where the value of a slot starts. */
  static int start(long slot, int rowStart, int slotStart) {
    return slot < 0 ? slotStart : rowStart + (int) (slot >> Integer.SIZE);
  }

  static int length(long slot) {
    return slot < 0 ? (int) (slot >>> INLINE_LENGTH_SHIFT) & INLINE_LENGTH_MASK : (int) slot;
  }
}
