package io.qwp.client.internal.columns;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.bytes.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * The null bitmap of a decoded column. The wire format leaves NULL rows out of the values, so each
 * group of 64 rows also stores the number of values before it. That finds any row's value in
 * constant time.
 */
public final class NullMap {
  /** A word with a bit set for each row that has a value, then the count of earlier values. */
  private static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  private final byte[] entries;
  private final int valueCount;

  private NullMap(byte[] entries, int valueCount) {
    this.entries = entries;
    this.valueCount = valueCount;
  }

  /** Reads the null flag and any bitmap. Returns null if every row has a value. */
  public static @Nullable NullMap read(ByteReader in, int rowCount, Scratch scratch) {
    if (in.readU8() == 0) {
      return null;
    }
    int start = in.skip((rowCount + 7) / 8);
    int words = (rowCount + 63) / 64;
    byte[] entries = scratch.take(words * ENTRY_BYTES);
    int valueCount = 0;
    for (int word = 0; word < words; word++) {
      long present = ~LittleEndian.getLongPadded(in.array(), start + word * Long.BYTES);
      int rowsLeft = rowCount - word * 64;
      if (rowsLeft < 64) {
        present &= (1L << rowsLeft) - 1;
      }
      LittleEndian.putLong(entries, word * ENTRY_BYTES, present);
      LittleEndian.putInt(entries, word * ENTRY_BYTES + Long.BYTES, valueCount);
      valueCount += Long.bitCount(present);
    }
    return valueCount == rowCount ? null : new NullMap(entries, valueCount);
  }

  public int valueCount() {
    return valueCount;
  }

  public boolean isNull(int row) {
    return (LittleEndian.getLong(entries, (row >>> 6) * ENTRY_BYTES) & (1L << row)) == 0;
  }

  /** The row's place among the values, or -1 if it is NULL. */
  public int valueIndex(int row) {
    int entry = (row >>> 6) * ENTRY_BYTES;
    long present = LittleEndian.getLong(entries, entry);
    long bit = 1L << row;
    if ((present & bit) == 0) {
      return -1;
    }
    return LittleEndian.getInt(entries, entry + Long.BYTES) + Long.bitCount(present & (bit - 1));
  }
}
