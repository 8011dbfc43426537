package io.qwp.client.internal.columns;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A cache from recently seen strings to their symbol ids, which avoids encoding them to UTF-8
 * again. A string can be in only one of two adjacent slots, so a hash collision causes a miss and
 * never a long search.
 */
public final class RecentStrings {
  public static final int MISSING = -1;

  private static final int FIRST_SLOTS = 64;
  private static final int SLOTS_PER_STRING = 8;
  private static final int MAX_SLOTS = 1 << 14;

  private @Nullable String[] strings = new String[FIRST_SLOTS];

  private int[] ids = new int[FIRST_SLOTS];

  /** Cached hash codes, so that a miss does not dereference the stored string. */
  private int[] hashes = new int[FIRST_SLOTS];

  private int puts;
  private int highestId = MISSING;

  /** Looks the string up by identity, which is the fastest path. */
  @SuppressWarnings("ReferenceEquality")
  public // Only a shortcut: idOf finds equal strings.
  int idOfSame(String string) {
    int slot = slotOf(string.hashCode());
    slot ^= strings[slot] == string ? 0 : 1;
    return strings[slot] == string ? ids[slot] : MISSING;
  }

  public int idOf(String string) {
    int hash = string.hashCode();
    int slot = slotOf(hash);
    if (holds(slot, string, hash)) {
      return ids[slot];
    }
    return holds(slot ^ 1, string, hash) ? ids[slot ^ 1] : MISSING;
  }

  public void put(String string, int id) {
    if (strings.length < MAX_SLOTS && ++puts > strings.length / SLOTS_PER_STRING) {
      strings = new String[strings.length * 4];
      ids = new int[strings.length];
      hashes = new int[strings.length];
      puts = 0;
    }
    int slot = slotOf(string.hashCode());
    if (strings[slot] != null) {
      strings[slot ^ 1] = strings[slot];
      ids[slot ^ 1] = ids[slot];
      hashes[slot ^ 1] = hashes[slot];
    }
    strings[slot] = string;
    ids[slot] = id;
    hashes[slot] = string.hashCode();
    highestId = Math.max(highestId, id);
  }

  /** Forgets the strings with this id or a later one. */
  public void forgetFrom(int firstId) {
    if (firstId > highestId) {
      return;
    }
    highestId = firstId - 1;
    if (firstId == 0) {
      Arrays.fill(strings, null);
      puts = 0;
      return;
    }
    for (int slot = 0; slot < ids.length; slot++) {
      if (ids[slot] >= firstId) {
        strings[slot] = null;
      }
    }
  }

  private boolean holds(int slot, String string, int hash) {
    return hashes[slot] == hash && string.equals(strings[slot]);
  }

  /**
   * Strings such as "host1" and "host2" have adjacent hash codes. Multiplying and taking the top
   * bits spreads them out.
   */
  private int slotOf(int hash) {
    return (hash * 0x9E3779B9) >>> (Integer.numberOfLeadingZeros(strings.length) + 1);
  }
}
