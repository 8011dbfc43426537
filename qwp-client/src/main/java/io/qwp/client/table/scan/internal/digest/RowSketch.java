package io.qwp.client.table.scan.internal.digest;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * An invertible Bloom lookup table of row fingerprints. Subtracting one sketch from another
 * recovers the rows by which they differ, however many rows they hold, as long as the difference is
 * at most about twice the width. A larger difference is detected but cannot be decoded.
 *
 * <p>Each row is added to one cell in each of four tables. A cell holds a count, the sum of the
 * fingerprints and the sum of their checksums. Sums are used instead of XOR so that identical rows
 * do not cancel out. Two sketches can be merged, and a sketch can be folded to half its width.
 */
public final class RowSketch implements RowDigest {
  /**
   * The number of cells in each table of a new sketch. One byte of the fingerprint selects the
   * cell.
   */
  public static final int FULL_WIDTH = 256;

  private static final int TABLES = 4;
  private static final int CHUNK_ROWS = 1024;

  /** The largest number of identical rows that can be decoded from one cell. */
  private static final int MAX_COPIES = 1 << 16;

  /**
   * Two words for each cell: the sum of fingerprints, and then the sum of checksums in the high
   * half with the count in the low half.
   */
  private final long[] cells;

  private final int width;
  private final long size;
  private final long first;
  private final long last;

  private RowSketch(long[] cells, long size, long first, long last) {
    this.cells = cells;
    this.width = cells.length / (2 * TABLES);
    this.size = size;
    this.first = first;
    this.last = last;
  }

  /** Creates an empty sketch. The width must be a power of two, up to {@link #FULL_WIDTH}. */
  public static RowSketch empty(int width) {
    return new RowSketch(new long[2 * TABLES * width], 0, Long.MAX_VALUE, Long.MIN_VALUE);
  }

  public int width() {
    return width;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long first() {
    return first;
  }

  @Override
  public long last() {
    return last;
  }

  @Override
  public long bytes() {
    return (long) cells.length * Long.BYTES;
  }

  /** The sum of all fingerprints. */
  public long sum() {
    long sum = 0;
    for (int cell = 0; cell < width; cell++) {
      sum += cells[2 * cell];
    }
    return sum;
  }

  @Override
  public RowSketch plus(RowList rows) {
    return rows.isEmpty()
        ? this
        : plus(new RowSketch(cellsOf(rows), rows.size(), rows.first(), rows.last()));
  }

  /** Merges two sketches. The result has the smaller of their widths. */
  public RowSketch plus(RowSketch other) {
    int narrower = Math.min(width, other.width);
    long[] sum = new long[2 * TABLES * narrower];
    foldInto(sum);
    other.foldInto(sum);
    return new RowSketch(
        sum, size + other.size, Math.min(first, other.first), Math.max(last, other.last));
  }

  /** Removes rows that the sketch contains. The first and last timestamps do not change. */
  public RowSketch minus(RowList rows) {
    long[] negated = Arrays.stream(cellsOf(rows)).map(word -> -word).toArray();
    return plus(new RowSketch(negated, -rows.size(), first, last));
  }

  @Override
  public RowSketch toSketch(int maxWidth) {
    return width <= maxWidth ? this : plus(empty(maxWidth));
  }

  /**
   * Builds the cells of a full-width sketch. Every row of a table's history passes through here, so
   * the checksums are computed in a separate loop that the JIT compiler can vectorize.
   */
  private static long[] cellsOf(RowList rows) {
    long[] cells = new long[2 * TABLES * FULL_WIDTH];
    long[] tallies = new long[CHUNK_ROWS];
    for (int from = 0; from < rows.length(); from += CHUNK_ROWS) {
      int count = Math.min(CHUNK_ROWS, rows.length() - from);
      rows.copyPrints(from, tallies, count);
      for (int i = 0; i < count; i++) {
        tallies[i] = tally(tallies[i]);
      }
      for (int i = 0; i < count; i++) {
        long print = rows.print(from + i);
        add(cells, FULL_WIDTH, print, print, tallies[i]);
      }
    }
    return cells;
  }

  private static void add(long[] cells, int width, long print, long sum, long tally) {
    for (int table = 0; table < TABLES; table++) {
      int at = 2 * cellOf(print, table, width);
      cells[at] += sum;
      cells[at + 1] += tally;
    }
  }

  private static int cellOf(long print, int table, int width) {
    return table * width + ((int) (print >>> (8 * table)) & (width - 1));
  }

  /** Returns what one row adds to the second word of a cell: its checksum and a count of one. */
  private static long tally(long print) {
    return (Hashing.mix(print) & 0xFFFF_FFFF_0000_0000L) + 1;
  }

  private void foldInto(long[] target) {
    int narrower = target.length / (2 * TABLES);
    for (int table = 0; table < TABLES; table++) {
      for (int word = 0; word < 2 * width; word++) {
        target[2 * table * narrower + (word & (2 * narrower - 1))] +=
            cells[2 * table * width + word];
      }
    }
  }

  /**
   * Decodes the difference from an earlier sketch of the same width, or returns empty if it is too
   * large.
   */
  public Optional<Difference> since(RowSketch before) {
    long[] rest = new long[cells.length];
    Arrays.setAll(rest, i -> cells[i] - before.cells[i]);
    RowList.Builder added = new RowList.Builder(0);
    RowList.Builder removed = new RowList.Builder(0);
    // Each decoded row empties a cell permanently. This bounds the loop even if a checksum
    // collides.
    int left = TABLES * width;
    for (boolean progress = true; progress && left > 0; ) {
      progress = false;
      for (int cell = 0; cell < TABLES * width; cell++) {
        OptionalLong print = onlyRowIn(rest, cell);
        if (print.isPresent()) {
          int copies = (int) rest[2 * cell + 1];
          add(rest, width, print.getAsLong(), -rest[2 * cell], -rest[2 * cell + 1]);
          for (int i = Math.abs(copies); i > 0; i--) {
            (copies > 0 ? added : removed).add(0, print.getAsLong());
          }
          progress = true;
          left--;
        }
      }
    }
    return Arrays.stream(rest).allMatch(word -> word == 0)
        ? Optional.of(new Difference(added.build(), removed.build()))
        : Optional.empty();
  }

  /** Returns the fingerprint if the cell holds only copies of a single row. */
  private OptionalLong onlyRowIn(long[] words, int cell) {
    long sum = words[2 * cell];
    long tallies = words[2 * cell + 1];
    int copies = (int) tallies;
    int twos = Integer.numberOfTrailingZeros(copies);
    if (copies == 0 || Math.abs((long) copies) > MAX_COPIES) {
      return OptionalLong.empty();
    }
    if (Long.numberOfTrailingZeros(sum) < twos) {
      return OptionalLong.empty();
    }
    // Multiplying by an even count dropped the fingerprint's top bits, so try each value that
    // they could have.
    long quotient = (sum >>> twos) * inverse(copies >> twos);
    for (long top = 0; top < 1L << twos; top++) {
      long print = quotient + (top << (Long.SIZE - twos));
      if (tally(print) * copies == tallies && cellOf(print, cell / width, width) == cell) {
        return OptionalLong.of(print);
      }
    }
    return OptionalLong.empty();
  }

  /** The inverse of an odd number modulo 2^64, by Newton's method. */
  private static long inverse(long odd) {
    long inverse = odd;
    for (int i = 0; i < 5; i++) {
      inverse *= 2 - odd * inverse;
    }
    return inverse;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeShort(width);
    out.writeLong(size);
    out.writeLong(first);
    out.writeLong(last);
    ByteBuffer bytes = ByteBuffer.allocate(cells.length * Long.BYTES);
    bytes.asLongBuffer().put(cells);
    out.write(bytes.array());
  }

  static RowSketch read(DataInput in, int width) throws IOException {
    long[] cells = new long[2 * TABLES * width];
    RowSketch sketch = new RowSketch(cells, in.readLong(), in.readLong(), in.readLong());
    byte[] stored = new byte[cells.length * Long.BYTES];
    in.readFully(stored);
    ByteBuffer.wrap(stored).asLongBuffer().get(cells);
    return sketch;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RowSketch sketch
        && size == sketch.size
        && first == sketch.first
        && last == sketch.last
        && Arrays.equals(cells, sketch.cells);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(cells);
  }
}
