package io.qwp.client.table.scan.internal.digest;

import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * Compares a range's timestamps with a {@link RowList}, and finds those at which the row count
 * differs.
 */
public final class ChangedTimes {
  /**
   * Above this many timestamps, it is cheaper to read their whole span than to list them in a
   * query.
   */
  private static final int MAX_NAMED = 1024;

  private final RowList known;
  private final long[] named = new long[MAX_NAMED];
  private int next;
  private long count;
  private long last;

  public ChangedTimes(RowList known) {
    this.known = known;
  }

  /** Consumes the next timestamps of the range, one for each row. */
  public void accept(LongBuffer times) {
    int length = known.length();
    for (int row = 0; row < times.limit(); row++) {
      long time = times.get(row);
      while (next < length && known.time(next) < time) {
        note(known.time(next++));
      }
      if (next < length && known.time(next) == time) {
        next++;
      } else {
        note(time);
      }
    }
  }

  /** Must be called after the range's last row. */
  public void finish() {
    while (next < known.length()) {
      note(known.time(next++));
    }
  }

  private void note(long time) {
    if (count == 0 || time != last) {
      if (count < MAX_NAMED) {
        named[(int) count] = time;
      }
      count++;
      last = time;
    }
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public long first() {
    return named[0];
  }

  public long last() {
    return last;
  }

  /** Returns the changed timestamps, or an empty array if there are too many to list in a query. */
  public long[] named() {
    return Arrays.copyOf(named, count > MAX_NAMED ? 0 : (int) count);
  }
}
