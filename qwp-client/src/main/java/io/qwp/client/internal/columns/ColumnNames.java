package io.qwp.client.internal.columns;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds a result's columns by name. All batches of a result share one instance. */
public final class ColumnNames {
  private final List<String> names;
  private final Map<String, Integer> indexes = new HashMap<>();

  public ColumnNames(List<String> names) {
    this.names = names;
    for (int i = 0; i < names.size(); i++) {
      indexes.putIfAbsent(names.get(i), i);
    }
  }

  /** Ignores case, as QuestDB does, but prefers an exact match. */
  public int indexOf(String name) {
    Integer exact = indexes.get(name);
    if (exact != null) {
      return exact;
    }
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).equalsIgnoreCase(name)) {
        return i;
      }
    }
    throw new IllegalArgumentException(
        "the result has no column '%s'; its columns are %s".formatted(name, names));
  }
}
