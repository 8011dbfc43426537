package io.qwp.client.internal.columns;

import io.qwp.client.internal.bytes.ByteWriter;
import java.util.Arrays;

/** The rows of a column buffer that are NULL. */
public final class NullBitmap {
  private long[] words = new long[0];
  private int count;

  /** Marks the rows from {@code from} up to {@code to}, none of which is marked yet. */
  public void set(int from, int to) {
    if (to >>> 6 >= words.length) {
      words = Arrays.copyOf(words, 2 * (to >>> 6) + 1);
    }
    long marks = -1L << from;
    for (int word = from >>> 6; word < to >>> 6; word++, marks = -1L) {
      words[word] |= marks;
    }
    words[to >>> 6] |= marks & ((1L << to) - 1);
    count += to - from;
  }

  /** Removes a row's mark, and returns whether it had one. */
  public boolean unset(int row) {
    if ((word(row >>> 6) & 1L << row) == 0) {
      return false;
    }
    words[row >>> 6] ^= 1L << row;
    count--;
    return true;
  }

  public int count() {
    return count;
  }

  public int countBefore(int row) {
    if (count == 0) {
      return 0;
    }
    int marked = Long.bitCount(word(row >>> 6) & ((1L << row) - 1));
    for (int i = Math.min(row >>> 6, words.length) - 1; i >= 0; i--) {
      marked += Long.bitCount(words[i]);
    }
    return marked;
  }

  public void write(int from, int to, ByteWriter out) {
    for (int row = from; row < to; row += Long.SIZE) {
      long bits = word(row >>> 6) >>> row;
      if (row % Long.SIZE != 0) {
        bits |= word((row >>> 6) + 1) << -row;
      }
      int length = Math.min(Long.SIZE, to - row);
      out.writeLowBytes(bits & -1L >>> -length, (length + 7) / Byte.SIZE);
    }
  }

  public void clear() {
    if (count > 0) {
      Arrays.fill(words, 0);
      count = 0;
    }
  }

  private long word(int index) {
    return index < words.length ? words[index] : 0;
  }
}
