package io.qwp.client.table.scan.internal.digest;

import java.util.Arrays;

/**
 * Selects the rows of one query that should be delivered. It must be given each row's fingerprint
 * in order.
 */
public interface RowPicker {

  /** Picks every row. */
  RowPicker ALL =
      new RowPicker() {
        @Override
        public boolean pick(long print) {
          return true;
        }

        @Override
        public boolean foundAll() {
          return true;
        }
      };

  boolean pick(long print);

  /**
   * Returns false if an expected row did not appear, because the table changed before the query
   * ran.
   */
  boolean foundAll();

  /** Returns a picker that selects exactly the given rows. */
  static Named of(RowList wanted) {
    return new Named(wanted);
  }

  /**
   * Returns a picker that skips the first rows and selects the rest, provided that the first rows
   * still match the sketch.
   */
  static RowPicker after(RowSketch prefix) {
    return new AfterPrefix(prefix.size(), prefix.sum());
  }

  /** Selects rows by their fingerprints. */
  final class Named implements RowPicker {
    private final long[] prints;
    private final int[] toSkip;
    private final int[] toPick;
    private long left;

    private Named(RowList wanted) {
      long[] all = wanted.sortedPrints();
      int distinct = 0;
      toPick = new int[all.length];
      for (long print : all) {
        if (distinct == 0 || all[distinct - 1] != print) {
          all[distinct++] = print;
        }
        toPick[distinct - 1]++;
      }
      prints = Arrays.copyOf(all, distinct);
      left = wanted.size();
      toSkip = new int[distinct];
      Arrays.setAll(toSkip, i -> -toPick[i]);
    }

    /**
     * Counts a row in a first pass. The picker then selects the last of several identical rows.
     * Those are the new ones if the rows differ only in a column that the fingerprints do not
     * cover.
     */
    public void preview(long print) {
      int index = Arrays.binarySearch(prints, print);
      if (index >= 0) {
        toSkip[index]++;
      }
    }

    @Override
    public boolean pick(long print) {
      int index = Arrays.binarySearch(prints, print);
      if (index < 0 || toSkip[index]-- > 0 || toPick[index] == 0) {
        return false;
      }
      toPick[index]--;
      left--;
      return true;
    }

    @Override
    public boolean foundAll() {
      return left == 0;
    }
  }

  /** Selects the rows that come after a known prefix. */
  final class AfterPrefix implements RowPicker {
    private long rowsLeft;
    private long sumLeft;

    private AfterPrefix(long rows, long sum) {
      this.rowsLeft = rows;
      this.sumLeft = sum;
    }

    @Override
    public boolean pick(long print) {
      if (rowsLeft == 0) {
        return sumLeft == 0;
      }
      rowsLeft--;
      sumLeft -= print;
      return false;
    }

    @Override
    public boolean foundAll() {
      return rowsLeft == 0 && sumLeft == 0;
    }
  }
}
