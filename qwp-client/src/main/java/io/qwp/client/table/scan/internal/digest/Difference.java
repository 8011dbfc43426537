package io.qwp.client.table.scan.internal.digest;

import java.util.HashSet;
import java.util.Set;

/**
 * How the rows of a range differ from those that were delivered. A changed row is in both lists.
 * Rows that come out of a sketch all have the timestamp 0.
 */
public record Difference(RowList added, RowList removed) {

  private record Key(long time, long bits) {}

  public static Difference between(RowList before, RowList now) {
    return new Difference(now.minus(before), before.minus(now));
  }

  public boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty();
  }

  /**
   * How many removed rows no added row replaces.
   *
   * @param keyBits the part of a fingerprint that depends on the row's key alone
   */
  public long vanished(long keyBits) {
    return removed.masked(keyBits).minus(added.masked(keyBits)).size();
  }

  /** The removed rows that {@link #vanished} counts, and any with the same timestamp and bits. */
  public RowList vanishedRows(long keyBits) {
    return matching(removed, removed.masked(keyBits).minus(added.masked(keyBits)), keyBits);
  }

  /** The added rows that may be new versions of removed ones. */
  public RowList replacements(long keyBits) {
    return matching(added, removed, keyBits);
  }

  private static RowList matching(RowList rows, RowList others, long keyBits) {
    Set<Key> keys = new HashSet<>();
    for (int i = 0; i < others.length(); i++) {
      keys.add(new Key(others.time(i), others.print(i) & keyBits));
    }
    RowList.Builder found = new RowList.Builder(0);
    for (int i = 0; i < rows.length(); i++) {
      if (keys.contains(new Key(rows.time(i), rows.print(i) & keyBits))) {
        found.add(rows.time(i), rows.print(i));
      }
    }
    return found.build();
  }
}
