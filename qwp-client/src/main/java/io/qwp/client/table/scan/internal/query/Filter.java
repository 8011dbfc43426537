package io.qwp.client.table.scan.internal.query;

import java.io.Serializable;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * A condition in QuestDB's SQL. It passes at least every row that its source {@link Condition}
 * passes.
 *
 * @param exact whether it passes only those rows. If not, the caller must filter the rows again.
 * @param range a time range that contains every row that passes
 */
public record Filter(String sql, boolean exact, TimeRange range) implements Serializable {
  public static final Filter EVERYTHING = new Filter("true", true, TimeRange.ALL);
  public static final Filter NOTHING = new Filter("false", true, TimeRange.EMPTY);

  /** Replaces a condition that the server might evaluate differently. It passes every row. */
  static final Filter UNKNOWN = EVERYTHING.inexact();

  public static Filter of(Condition condition, Relation relation) {
    return new ConditionTranslator(relation).translate(condition);
  }

  /** Wraps a condition that the user wrote in QuestDB's SQL, and that keeps QuestDB's semantics. */
  public static Filter ofSql(String sql) {
    // The line break ends a trailing comment.
    return exactly("(" + sql + "\n)");
  }

  /** Passes the rows whose time column lies in the range. */
  public static Filter within(TimeRange range, TimeColumn time) {
    Filter bounds = allOf(time.conditions(range).stream().map(Filter::exactly).toList());
    return new Filter(bounds.sql, true, range);
  }

  public static Filter allOf(List<Filter> filters) {
    return filters.stream().anyMatch(filter -> filter.range.isEmpty())
        ? NOTHING
        : join(filters, " AND ", EVERYTHING, TimeRange::intersect);
  }

  static Filter anyOf(List<Filter> filters) {
    if (filters.stream().anyMatch(Filter::passesAll)) {
      return filters.contains(EVERYTHING) ? EVERYTHING : UNKNOWN;
    }
    return join(filters, " OR ", NOTHING, TimeRange::span);
  }

  static Filter exactly(String sql) {
    return new Filter(sql, true, TimeRange.ALL);
  }

  /** Returns whether the filter passes every row, and so need not be sent. */
  public boolean passesAll() {
    return sql.equals(EVERYTHING.sql);
  }

  Filter inexact() {
    return new Filter(sql, false, range);
  }

  private static Filter join(
      List<Filter> filters, String operator, Filter neutral, BinaryOperator<TimeRange> combine) {
    List<String> terms =
        filters.stream()
            .map(Filter::sql)
            .filter(sql -> !sql.equals(neutral.sql))
            .distinct()
            .toList();
    String sql =
        switch (terms.size()) {
          case 0 -> neutral.sql;
          case 1 -> terms.get(0);
          default -> terms.stream().collect(Collectors.joining(operator, "(", ")"));
        };
    TimeRange range = filters.stream().map(Filter::range).reduce(neutral.range, combine);
    return range.isEmpty()
        ? NOTHING
        : new Filter(sql, filters.stream().allMatch(Filter::exact), range);
  }
}
