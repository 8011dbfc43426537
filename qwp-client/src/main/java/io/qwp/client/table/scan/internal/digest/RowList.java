package io.qwp.client.table.scan.internal.digest;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The timestamp and fingerprint of each row, in time order. The order within one timestamp is not
 * significant, because two queries may return such rows in different orders.
 */
public final class RowList implements RowDigest {
  public static final RowList EMPTY = new RowList(new long[0], new long[0], 0, 0);

  private static final int MAX_VARINT_BYTES = 10;

  private final long[] times;
  private final long[] prints;
  private final int from;
  private final int to;

  private RowList(long[] times, long[] prints, int from, int to) {
    this.times = times;
    this.prints = prints;
    this.from = from;
    this.to = to;
  }

  @Override
  public long size() {
    return length();
  }

  public int length() {
    return to - from;
  }

  public boolean isEmpty() {
    return from == to;
  }

  public long time(int index) {
    return times[from + index];
  }

  public long print(int index) {
    return prints[from + index];
  }

  @Override
  public long first() {
    return times[from];
  }

  @Override
  public long last() {
    return times[to - 1];
  }

  @Override
  public long bytes() {
    // Each row is stored as its fingerprint and a varint of the time since the previous row.
    long distance = isEmpty() ? 0 : (last() - first()) / size();
    return size() * (Long.BYTES + 1 + (Long.SIZE - Long.numberOfLeadingZeros(distance)) / 7);
  }

  /** Returns the rows from {@code start}, inclusive, to {@code end}, exclusive. */
  public RowList between(long start, long end) {
    int low = indexOf(start);
    int high = indexOf(end);
    return low >= high ? EMPTY : new RowList(times, prints, low, high);
  }

  /** Returns at most the given number of rows from the start of the list. */
  public RowList head(int rows) {
    return new RowList(times, prints, from, Math.min(to, from + rows));
  }

  /** Returns the rows at the given timestamps, which must be in ascending order. */
  public RowList at(long[] wanted) {
    Builder found = new Builder(wanted.length);
    for (long time : wanted) {
      found.add(times, prints, indexOf(time), indexOf(time + 1));
    }
    return found.build();
  }

  @Override
  public RowList plus(RowList other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    Builder merged = new Builder(length() + other.length());
    int mine = from;
    int theirs = other.from;
    while (theirs < other.to) {
      int end = indexOf(other.times[theirs] + 1);
      merged.add(times, prints, mine, end);
      mine = end;
      end = mine == to ? other.to : other.indexOf(times[mine]);
      merged.add(other.times, other.prints, theirs, end);
      theirs = end;
    }
    merged.add(times, prints, mine, to);
    return merged.build();
  }

  /**
   * Returns the multiset difference: each row of the other list cancels one equal row of this list.
   */
  public RowList minus(RowList other) {
    if (isEmpty() || other.isEmpty()) {
      return this;
    }
    Builder left = new Builder(0);
    int theirs = other.from;
    for (int mine = from; mine < to; ) {
      long time = times[mine];
      int myEnd = endOf(time, mine);
      theirs = other.endOf(time - 1, theirs);
      int theirEnd = other.endOf(time, theirs);
      if (theirs == theirEnd) {
        left.add(times, prints, mine, myEnd);
      } else if (!Arrays.equals(prints, mine, myEnd, other.prints, theirs, theirEnd)) {
        subtract(time, sorted(mine, myEnd), other.sorted(theirs, theirEnd), left);
      }
      mine = myEnd;
      theirs = theirEnd;
    }
    return left.build();
  }

  private static void subtract(long time, long[] mine, long[] theirs, Builder left) {
    int next = 0;
    for (long print : mine) {
      while (next < theirs.length && theirs[next] < print) {
        next++;
      }
      if (next < theirs.length && theirs[next] == print) {
        next++;
      } else {
        left.add(time, print);
      }
    }
  }

  /** Returns the same rows, keeping only the given bits of each fingerprint. */
  public RowList masked(long bits) {
    long[] kept = Arrays.stream(prints, from, to).map(print -> print & bits).toArray();
    return new RowList(Arrays.copyOfRange(times, from, to), kept, 0, kept.length);
  }

  void copyPrints(int index, long[] target, int count) {
    System.arraycopy(prints, from + index, target, 0, count);
  }

  long[] sortedPrints() {
    return sorted(from, to);
  }

  @Override
  public RowSketch toSketch(int width) {
    return RowSketch.empty(width).plus(this);
  }

  private long[] sorted(int start, int end) {
    long[] copy = Arrays.copyOfRange(prints, start, end);
    Arrays.sort(copy);
    return copy;
  }

  /** Returns the first index, from {@code start} on, whose timestamp is after {@code time}. */
  private int endOf(long time, int start) {
    int end = start;
    while (end < to && times[end] <= time) {
      end++;
    }
    return end;
  }

  /** Returns the first index whose timestamp is at or after {@code time}. */
  private int indexOf(long time) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times[middle] < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length() * (Long.BYTES + MAX_VARINT_BYTES));
    bytes.asLongBuffer().put(prints, from, length());
    bytes.position(length() * Long.BYTES);
    long previous = 0;
    for (int i = from; i < to; i++) {
      long rest = times[i] - previous;
      for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
        bytes.put((byte) (rest | 0x80));
      }
      bytes.put((byte) rest);
      previous = times[i];
    }
    out.writeShort(0);
    out.writeInt(length());
    out.writeInt(bytes.position());
    out.write(bytes.array(), 0, bytes.position());
  }

  static RowList read(DataInput in) throws IOException {
    int rows = in.readInt();
    byte[] stored = new byte[in.readInt()];
    in.readFully(stored);
    long[] times = new long[rows];
    long[] prints = new long[rows];
    ByteBuffer.wrap(stored).asLongBuffer().get(prints);
    int at = rows * Long.BYTES;
    long time = 0;
    for (int i = 0; i < rows; i++) {
      int shift = 0;
      do {
        time += (stored[at] & 0x7FL) << shift;
        shift += 7;
      } while (stored[at++] < 0);
      times[i] = time;
    }
    return new RowList(times, prints, 0, rows);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RowList list
        && Arrays.equals(times, from, to, list.times, list.from, list.to)
        && Arrays.equals(prints, from, to, list.prints, list.from, list.to);
  }

  @Override
  public int hashCode() {
    return isEmpty() ? 0 : Long.hashCode(prints[from]) + length();
  }

  /**
   * Collects rows in time order. It only appends, so the lists that it builds can share its arrays.
   */
  public static final class Builder {
    private long[] times;
    private long[] prints;
    private int size;

    public Builder(int capacity) {
      times = new long[capacity];
      prints = new long[capacity];
    }

    public void add(long time, long print) {
      reserve(1);
      times[size] = time;
      prints[size++] = print;
    }

    public void add(long[] moreTimes, long[] morePrints, int start, int end) {
      reserve(end - start);
      System.arraycopy(moreTimes, start, times, size, end - start);
      System.arraycopy(morePrints, start, prints, size, end - start);
      size += end - start;
    }

    public int size() {
      return size;
    }

    /** Returns the rows that have been added so far, without copying them. */
    public RowList build() {
      return new RowList(times, prints, 0, size);
    }

    private void reserve(int more) {
      if (size + more > times.length) {
        int capacity = Math.max(size + more, 2 * size);
        times = Arrays.copyOf(times, capacity);
        prints = Arrays.copyOf(prints, capacity);
      }
    }
  }
}
