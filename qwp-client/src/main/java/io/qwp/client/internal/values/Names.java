package io.qwp.client.internal.values;

import io.qwp.client.internal.bytes.Utf8;

/**
 * QuestDB's rules for table and column names. An illegal name throws {@link
 * IllegalArgumentException}.
 */
public final class Names {
  /** The longest name that a frame can carry, in UTF-8 bytes. */
  public static final int MAX_BYTES = 127;

  /** What the server calls the designated timestamp of a table that it creates for a sender. */
  public static final String DEFAULT_TIMESTAMP = "timestamp";

  private static final String NEVER_ALLOWED = "?,'\"\\/:()+*%~\u007F\uFEFF";
  private static final char LAST_FORBIDDEN_CONTROL = 0x0F;

  private Names() {}

  public static void checkTable(String name) {
    checkTable(name, MAX_BYTES);
  }

  public static void checkTable(String name, int maxBytes) {
    check("table", name, maxBytes, "");
    String ends = name.charAt(0) + name.substring(name.length() - 1);
    if (ends.contains(" ") || ends.contains(".") || name.contains("..")) {
      throw new IllegalArgumentException(
          "table name '%s' may not start or end with a space or a dot, or have two dots in a row"
              .formatted(name));
    }
  }

  public static void checkColumn(String name) {
    checkColumn(name, MAX_BYTES);
  }

  public static void checkColumn(String name, int maxBytes) {
    check("column", name, maxBytes, ".-");
  }

  /** Folds case as the server does when it compares names: each UTF-16 unit is lower-cased. */
  public static String fold(String name) {
    char[] units = name.toCharArray();
    for (int i = 0; i < units.length; i++) {
      units[i] = Character.toLowerCase(units[i]);
    }
    return new String(units);
  }

  private static void check(String kind, String name, int maxBytes, String alsoForbidden) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a " + kind + " name may not be empty");
    }
    int limit = Math.min(maxBytes, MAX_BYTES);
    int bytes = Utf8.length(name);
    if (bytes > limit) {
      throw new IllegalArgumentException(
          "%s name '%.140s' has %d UTF-8 bytes, but %s allows %d"
              .formatted(kind, name, bytes, limit < MAX_BYTES ? "max_name_len" : "QWP", limit));
    }
    for (int i = 0; i < name.length(); i++) {
      char unit = name.charAt(i);
      if (unit <= LAST_FORBIDDEN_CONTROL
          || NEVER_ALLOWED.indexOf(unit) >= 0
          || alsoForbidden.indexOf(unit) >= 0) {
        throw new IllegalArgumentException(
            "%s name '%s' may not contain '%c' (U+%04X)".formatted(kind, name, unit, (int) unit));
      }
    }
  }
}
