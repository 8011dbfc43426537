package io.qwp.client.table.scan.internal.digest;

import java.util.Arrays;

/** Picks the rows to deliver out of one query, which shows it each fingerprint in turn. */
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

  /** False if the table changed before the query ran, so that rows may be left to deliver. */
  boolean foundAll();

  /** Picks these rows. */
  static Named of(RowList wanted) {
    return new Named(wanted);
  }

  /** Picks all but the first rows, provided that those are still the rows of this sketch. */
  static RowPicker after(RowSketch prefix) {
    return new AfterPrefix(prefix.size(), prefix.sum());
  }

  /** See {@link #of}. */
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
     * Shows it a row of the query beforehand. Of identical rows it then picks the last, which are
     * the new ones if they differ only in a column that their fingerprints do not cover.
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

  /** See {@link #after}. */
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
