package io.qwp.client.table.internal;

import java.util.Collection;
import java.util.stream.Collectors;

/**
 * Quotes identifiers and string literals for QuestDB's SQL, so that user input cannot change a
 * statement.
 */
public final class Sql {
  private Sql() {}

  /** Quotes a table or column name. QuestDB allows neither kind of quote inside one. */
  public static String identifier(String name) {
    if (name.isEmpty() || name.contains("\"") || name.contains("'")) {
      throw new IllegalArgumentException(
          "[" + name + "] cannot be a QuestDB name: a name is not empty and holds no quote");
    }
    return '"' + name + '"';
  }

  /** Quotes names and joins them with commas. */
  public static String identifiers(Collection<String> names) {
    return names.stream().map(Sql::identifier).collect(Collectors.joining(", "));
  }

  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Whether QuestDB treats the two as the same table or column name. */
  public static boolean sameName(String left, String right) {
    return left.equalsIgnoreCase(right);
  }

  public static boolean containsName(Collection<String> names, String name) {
    return names.stream().anyMatch(other -> sameName(other, name));
  }
}
