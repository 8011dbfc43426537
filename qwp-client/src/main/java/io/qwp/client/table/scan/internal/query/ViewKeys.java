package io.qwp.client.table.scan.internal.query;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the columns that a materialized view is grouped by. The server does not list them, so they
 * are parsed from the view's SQL.
 */
public final class ViewKeys {
  /** Matches a comment, a quoted name or string, a word, or any other single character. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/|'[^']*+'|\"[^\"]*+\"|\\w++|\\S");

  private ViewKeys() {}

  /**
   * Returns the timestamp and the grouping columns of a materialized view, in column order. The
   * list is empty if they cannot be determined, as when the query selects {@code *} or aggregates
   * only in a subquery.
   */
  public static List<String> of(QwpQueryClient client, TableSchema view) {
    List<String> sql =
        texts(
            client,
            "SELECT view_sql FROM materialized_views() WHERE view_name = "
                + Sql.literal(view.name()));
    if (sql.isEmpty()) {
      return List.of();
    }
    Set<String> aggregates =
        texts(client, "SELECT DISTINCT name FROM functions() WHERE type = 'GROUP_BY'").stream()
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    List<Boolean> aggregated = aggregated(sql.get(0), aggregates);
    if (aggregated.size() != view.columns().size() || !aggregated.contains(true)) {
      return List.of();
    }
    List<String> key = new ArrayList<>();
    for (int i = 0; i < aggregated.size(); i++) {
      if (!aggregated.get(i)) {
        key.add(view.columns().get(i).name());
      }
    }
    return Sql.containsName(key, String.valueOf(view.timestampColumn())) ? key : List.of();
  }

  /** Returns, for each item of the outermost select list, whether it calls one of the functions. */
  static List<Boolean> aggregated(String sql, Set<String> functions) {
    List<String> tokens =
        TOKEN
            .matcher(sql.toLowerCase(Locale.ROOT))
            .results()
            .map(MatchResult::group)
            .filter(token -> !token.startsWith("--") && !token.startsWith("/*"))
            .toList();
    List<Boolean> items = new ArrayList<>();
    int depth = 0;
    String previous = "";
    for (String token : tokens) {
      if (token.equals("(") && !items.isEmpty() && functions.contains(previous)) {
        items.set(items.size() - 1, true);
      }
      depth += token.equals("(") || token.equals("[") ? 1 : 0;
      depth -= token.equals(")") || token.equals("]") ? 1 : 0;
      if (depth == 0 && token.equals(items.isEmpty() ? "select" : ",")) {
        items.add(false);
      } else if (depth == 0 && token.equals("from") && !items.isEmpty()) {
        break;
      }
      previous = token;
    }
    return items;
  }

  private static List<String> texts(QwpQueryClient client, String sql) {
    try (QueryResult result = client.query(sql)) {
      return result.toList().stream().map(row -> String.valueOf(row.getString(0))).toList();
    }
  }
}
