package io.qwp.client.table.schema;

import io.qwp.client.internal.Internal;
import io.qwp.client.table.internal.Sql;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A column of a QuestDB table, or a field that a serializer writes to one.
 *
 * @param name the column's name, which QuestDB matches without regard to case
 * @param type the column's type
 */
public record Column(String name, ColumnType type) implements Serializable {

  /** Finds a column as QuestDB does, in any letter case. */
  @Internal
  public static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> Sql.sameName(column.name, name)).findFirst();
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
