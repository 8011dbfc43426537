package io.qwp.examples.demo;

import java.util.Arrays;

/**
 * How the rows that were read back differ from those that were written.
 *
 * @param duplicates extra copies of rows that were written
 * @param altered rows that were never written
 */
record Comparison(long missing, long duplicates, long altered) {

  /** Compares two arrays of fingerprints, which it sorts in place. */
  static Comparison of(long[] written, long[] read) {
    Arrays.sort(written);
    Arrays.sort(read);
    int next = 0;
    long matched = 0;
    long duplicates = 0;
    for (long row : read) {
      while (next < written.length && written[next] < row) {
        next++;
      }
      if (next < written.length && written[next] == row) {
        next++;
        matched++;
      } else if (next > 0 && written[next - 1] == row) {
        duplicates++;
      }
    }
    return new Comparison(written.length - matched, duplicates, read.length - matched - duplicates);
  }

  boolean isExact() {
    return missing == 0 && duplicates == 0 && altered == 0;
  }
}
