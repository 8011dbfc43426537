package io.qwp.suites.cluster;

import io.qwp.testkit.HttpSql;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares what QuestDB holds with what it should hold.
 *
 * @param rows the rows that it should hold
 * @param duplicated rows beyond the first of their id
 * @param wrong rows with a wrong value, or with an id that was never fed
 */
record Tally(long rows, long lost, long duplicated, long wrong) {

  private static final int PAGE_ROWS = 100_000;
  private static final int EXAMPLES = 5;

  /** Reads a pipeline's whole table, which nothing writes any more, and compares every value. */
  static Tally of(Pipeline pipeline, long fed, HttpSql sql, Consumer<String> examples) {
    String table = pipeline.table();
    long expectedRows = pipeline.expectedRows(fed);
    sql.awaitApplied(table);
    long storedRows = sql.queryLong("SELECT count() FROM " + pipeline.storedRows());
    BitSet seen = new BitSet();
    long duplicated = 0;
    long wrong = 0;
    for (long from = 0; from < storedRows; from += PAGE_ROWS) {
      String page =
          "SELECT %s FROM %s LIMIT %d, %d"
              .formatted(pipeline.storedColumns(), pipeline.storedRows(), from, from + PAGE_ROWS);
      for (List<@Nullable Object> row : sql.query(page)) {
        long id = row.get(0) instanceof Long value && value < expectedRows ? value : -1;
        Object expected = id < 0 ? "no such row" : pipeline.expected(id, fed);
        if (!row.equals(expected) && wrong++ < EXAMPLES) {
          examples.accept("%s has %s; expected %s".formatted(table, row, expected));
        }
        if (id >= 0) {
          if (seen.get((int) id) && duplicated++ < EXAMPLES) {
            examples.accept("%s has id %d more than once".formatted(table, id));
          }
          seen.set((int) id);
        }
      }
    }
    long lost = expectedRows - seen.cardinality();
    if (lost > 0) {
      examples.accept("%s lacks %d ids from %d on".formatted(table, lost, seen.nextClearBit(0)));
    }
    return new Tally(expectedRows, lost, duplicated, wrong);
  }

  Tally plus(Tally other) {
    return new Tally(
        rows + other.rows, lost + other.lost, duplicated + other.duplicated, wrong + other.wrong);
  }

  boolean isExact() {
    return lost == 0 && duplicated == 0 && wrong == 0;
  }

  @Override
  public String toString() {
    return "rows=%d lost=%d duplicated=%d wrong=%d".formatted(rows, lost, duplicated, wrong);
  }
}
