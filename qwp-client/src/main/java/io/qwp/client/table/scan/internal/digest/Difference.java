package io.qwp.client.table.scan.internal.digest;

import java.util.HashSet;
import java.util.Set;

/**
 * The difference between a range's current rows and the rows that were delivered. A changed row
 * appears in both lists. Rows that were decoded from a sketch all have the timestamp 0.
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
   * Counts the removed rows that are not replaced by an added row with the same key.
   *
   * @param keyBits the bits of a fingerprint that depend only on the row's key
   */
  public long vanished(long keyBits) {
    return removed.masked(keyBits).minus(added.masked(keyBits)).size();
  }

  /**
   * Returns the rows that {@link #vanished} counts, and other removed rows with the same timestamp
   * and key bits.
   */
  public RowList vanishedRows(long keyBits) {
    return matching(removed, removed.masked(keyBits).minus(added.masked(keyBits)), keyBits);
  }

  /** Returns the added rows that may be new versions of removed rows. */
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
