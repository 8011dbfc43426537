package io.qwp.testkit;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL through QuestDB's HTTP endpoint {@code /exec}, so that tests can check results without
 * any QWP code. A statement that the server refuses throws {@link IllegalStateException}.
 */
public interface HttpSql {
  /** Returns the {@code host:port} that answers {@code /exec}. */
  String httpAddress();

  /** Runs a statement. */
  default void execute(String sql) {
    query(sql);
  }

  /** Returns all rows, with values as JSON has them: null, Boolean, Long, Double, String, List. */
  @SuppressWarnings("unchecked")
  default List<List<@Nullable Object>> query(String sql) {
    Map<?, ?> answer = Exec.get(httpAddress(), sql);
    if (answer.containsKey("error")) {
      throw new IllegalStateException(answer.get("error") + " in: " + sql);
    }
    Object rows = answer.get("dataset");
    return rows == null ? List.of() : (List<List<@Nullable Object>>) rows;
  }

  /** Returns the first value of the first row. */
  default long queryLong(String sql) {
    return ((Number) requireNonNull(query(sql).get(0).get(0), sql)).longValue();
  }

  /** Returns whether there is a table of this name, in any letter case. */
  default boolean tableExists(String table) {
    Object error = Exec.get(httpAddress(), "SELECT 1 FROM \"" + table + "\" LIMIT 0").get("error");
    if (error != null && !error.toString().contains("does not exist")) {
      throw new IllegalStateException(error.toString());
    }
    return error == null;
  }

  /** Waits until all that has been committed to a table is visible. Fails if it is suspended. */
  default void awaitApplied(String table) {
    execute("SELECT wait_wal_table('" + table + "')");
  }

  /** Returns the number of committed rows, or 0 if there is no such table. */
  default long count(String table) {
    if (!tableExists(table)) {
      return 0;
    }
    awaitApplied(table);
    return queryLong("SELECT count() FROM \"" + table + '"');
  }

  /** Waits until a table's commits are visible, then runs a query. */
  default List<List<@Nullable Object>> rows(String table, String sql) {
    awaitApplied(table);
    return query(sql);
  }
}
