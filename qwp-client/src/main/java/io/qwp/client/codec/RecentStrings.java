package io.qwp.client.codec;

import org.jspecify.annotations.Nullable;

/**
 * The ids of strings that were seen lately, which spares encoding them again. A string lives in one
 * of two neighbouring slots, so colliding hashes cost a miss and never a search.
 */
final class RecentStrings {
  static final int MISSING = -1;

  private static final int SLOTS_PER_SYMBOL = 16;
  private static final int MAX_SLOTS = 1 << 15;

  private @Nullable String[] strings = new String[512];
  private int[] ids = new int[512];

  int idOf(String string) {
    int slot = slotOf(string);
    if (string.equals(strings[slot])) {
      return ids[slot];
    }
    return string.equals(strings[slot ^ 1]) ? ids[slot ^ 1] : MISSING;
  }

  void put(String string, int id) {
    if (id >= strings.length / SLOTS_PER_SYMBOL && strings.length < MAX_SLOTS) {
      strings = new String[strings.length * 4];
      ids = new int[strings.length];
    }
    int slot = slotOf(string);
    if (strings[slot] != null) {
      strings[slot ^ 1] = strings[slot];
      ids[slot ^ 1] = ids[slot];
    }
    strings[slot] = string;
    ids[slot] = id;
  }

  /** Forgets the strings with this id or a later one. */
  void forgetFrom(int firstId) {
    for (int slot = 0; slot < ids.length; slot++) {
      if (ids[slot] >= firstId) {
        strings[slot] = null;
      }
    }
  }

  /** Numbered names have hashes that crowd together, so these are spread. */
  private int slotOf(String string) {
    return ((string.hashCode() * 0x9E3779B9) >>> 16) & (strings.length - 1);
  }
}
