package io.qwp.server.ingress;

import io.questdb.std.IntList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Caches the mapping from a dictionary's ids to a WAL column's symbol keys. */
final class SymbolKeys {
  static final int UNKNOWN = -1;

  private final IntList known = new IntList();
  private @Nullable SymbolDictionary dictionary;
  private int[] keys = new int[0];

  /**
   * Returns the keys, indexed by id. The cache is cleared if the dictionary differs from the last
   * one.
   */
  int[] of(SymbolDictionary current) {
    if (current != dictionary) {
      clear();
      dictionary = current;
    }
    int length = keys.length;
    if (length < current.size()) {
      keys = Arrays.copyOf(keys, Math.max(current.size(), 2 * length));
      Arrays.fill(keys, length, keys.length, UNKNOWN);
    }
    return keys;
  }

  void remember(int id, int key) {
    keys[id] = key;
    known.add(id);
  }

  void clear() {
    for (int i = 0; i < known.size(); i++) {
      keys[known.getQuick(i)] = UNKNOWN;
    }
    known.clear();
  }
}
