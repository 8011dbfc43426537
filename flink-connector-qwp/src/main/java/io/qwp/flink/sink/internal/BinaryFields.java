package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.RowWriter;
import java.io.Serializable;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * Reads variable-length fields where they lie, since a binary row's getters make an object for
 * each.
 *
 * <p>A binary row has eight bytes for each field. If their top bit is set, the top byte has a
 * length and the others the value. Otherwise the upper half is an offset into the row, and the
 * lower half a length or, for a timestamp, the nanoseconds within the millisecond.
 */
final class BinaryFields implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int INLINE_LENGTH_SHIFT = 56;
  private static final int INLINE_LENGTH_MASK = 0x7F;

  private byte[] scratch = new byte[0];

  /** Whether the row is binary and in one piece. */
  static boolean isFlat(RowData row) {
    return BinaryRowData.LITTLE_ENDIAN
        && row instanceof BinaryRowData binary
        && binary.getSegments().length == 1;
  }

  /** For a flat row and a precision above three. */
  static long timestampMillis(RowData row, int field) {
    BinaryRowData binary = (BinaryRowData) row;
    return binary.getSegments()[0].getLong(start(binary, field, binary.getLong(field)));
  }

  void putString(RowData row, int field, RowWriter out) {
    if (isFlat(row)) {
      BinaryRowData binary = (BinaryRowData) row;
      long slot = binary.getLong(field);
      putUtf8(binary.getSegments()[0], start(binary, field, slot), length(slot), field, out);
      return;
    }
    StringData value = row.getString(field);
    if (value instanceof BinaryStringData string && string.getJavaObject() != null) {
      out.putString(field, string.getJavaObject());
    } else if (value instanceof BinaryStringData string && string.getSegments().length == 1) {
      putUtf8(string.getSegments()[0], string.getOffset(), string.getSizeInBytes(), field, out);
    } else {
      byte[] bytes = value.toBytes();
      out.putUtf8(field, bytes, 0, bytes.length);
    }
  }

  void putBytes(RowData row, int field, RowWriter out) {
    if (isFlat(row)) {
      BinaryRowData binary = (BinaryRowData) row;
      long slot = binary.getLong(field);
      byte[] bytes = copy(binary.getSegments()[0], start(binary, field, slot), length(slot));
      out.putBytes(field, bytes, 0, length(slot));
    } else {
      byte[] bytes = row.getBinary(field);
      out.putBytes(field, bytes, 0, bytes.length);
    }
  }

  private void putUtf8(MemorySegment segment, int start, int length, int field, RowWriter out) {
    if (segment.isOffHeap()) {
      out.putUtf8(field, copy(segment, start, length), 0, length);
    } else {
      out.putUtf8(field, segment.getArray(), start, length);
    }
  }

  private byte[] copy(MemorySegment segment, int start, int length) {
    if (scratch.length < length) {
      scratch = new byte[Math.max(length, 2 * scratch.length)];
    }
    segment.get(start, scratch, 0, length);
    return scratch;
  }

  private static int start(BinaryRowData row, int field, long slot) {
    int within =
        slot < 0
            ? BinaryRowData.calculateBitSetWidthInBytes(row.getArity()) + field * Long.BYTES
            : (int) (slot >> Integer.SIZE);
    return row.getOffset() + within;
  }

  private static int length(long slot) {
    return slot < 0 ? (int) (slot >>> INLINE_LENGTH_SHIFT) & INLINE_LENGTH_MASK : (int) slot;
  }
}
