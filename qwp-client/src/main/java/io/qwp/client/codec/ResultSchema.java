package io.qwp.client.codec;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The columns that all batches of a result share, and their places by name. */
final class ResultSchema {
  private final List<ResultColumn> columns;
  private final Map<String, Integer> indexes = new HashMap<>();

  ResultSchema(List<ResultColumn> columns) {
    this.columns = columns;
    for (int i = 0; i < columns.size(); i++) {
      indexes.putIfAbsent(columns.get(i).name(), i);
    }
  }

  List<ResultColumn> columns() {
    return columns;
  }

  /** Ignores case, as QuestDB does. */
  int indexOf(String name) {
    Integer exact = indexes.get(name);
    if (exact != null) {
      return exact;
    }
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    throw new IllegalArgumentException(
        "the result has no column '%s'; its columns are %s"
            .formatted(name, columns.stream().map(ResultColumn::name).toList()));
  }
}
