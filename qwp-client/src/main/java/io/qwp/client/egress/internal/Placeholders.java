package io.qwp.client.egress.internal;

import java.util.regex.Pattern;

/** Finds the placeholders {@code $1}, {@code $2} and so on in SQL. */
final class Placeholders {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  private Placeholders() {}

  /**
   * Refuses SQL that uses more placeholders than are bound, because the server can take the missing
   * values for NULL.
   */
  static void checkBound(String sql, int bound) {
    int highest = sql.indexOf('$') < 0 ? 0 : highest(sql);
    if (highest > bound) {
      throw new IllegalArgumentException(
          "the SQL uses $%d, but has %d bind value(s); pass one for each placeholder, and null for NULL"
              .formatted(highest, bound));
    }
  }

  /** Returns the highest placeholder number outside quotes, comments and names, or 0. */
  static int highest(String sql) {
    int highest = 0;
    int at = 0;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (c == '\'' || c == '"' || c == '`') {
        // A doubled quote ends the text and starts it again, so it needs no case of its own.
        at = after(sql, String.valueOf(c), at + 1);
      } else if (sql.startsWith("--", at)) {
        at = after(sql, "\n", at);
      } else if (sql.startsWith("/*", at)) {
        at = afterBlockComment(sql, at);
      } else if (Character.isJavaIdentifierPart(c)) {
        int start = at;
        while (at < sql.length() && Character.isJavaIdentifierPart(sql.charAt(at))) {
          at++;
        }
        if (c == '$' && NUMBER.matcher(sql).region(start + 1, at).matches()) {
          highest = Math.max(highest, Integer.parseInt(sql, start + 1, at, 10));
        }
      } else {
        at++;
      }
    }
    return highest;
  }

  private static int after(String sql, String end, int from) {
    int found = sql.indexOf(end, from);
    return found < 0 ? sql.length() : found + end.length();
  }

  /** QuestDB's block comments nest. */
  private static int afterBlockComment(String sql, int from) {
    int at = from;
    int depth = 0;
    do {
      int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    } while (depth > 0 && at < sql.length());
    return at;
  }
}
