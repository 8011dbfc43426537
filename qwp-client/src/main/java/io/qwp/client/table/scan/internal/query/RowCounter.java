package io.qwp.client.table.scan.internal.query;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.internal.Sql;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/**
 * Counts and locates rows by time. For a stored table the server answers without reading the rows.
 */
public final class RowCounter {
  private final QwpQueryClient client;
  private final Relation relation;

  public RowCounter(QwpQueryClient client, Relation relation) {
    this.client = client;
    this.relation = relation;
  }

  public long count(TimeRange range) {
    return range.isEmpty() ? 0 : select("count()", range, "").get(0).getLong(0);
  }

  /**
   * Counts the rows in a range, and narrows it to the first and last of them. The result is empty
   * if there are none.
   */
  public CountedRange measure(TimeRange range) {
    String time = time();
    // Counting a column's non-NULL values reads the column, so do it only if the column is
    // nullable.
    boolean nullable = !relation.time().orElseThrow().designated();
    String expressions = "count(), min(%1$s), max(%1$s)" + (nullable ? ", count(%1$s)" : "");
    Row row = select(expressions.formatted(time), range, "").get(0);
    long rows = row.getLong(0);
    if (rows == 0) {
      return new CountedRange(TimeRange.EMPTY, 0);
    }
    long first = nullable && row.getLong(3) < rows ? Long.MIN_VALUE : row.getLong(1);
    long last = row.isNull(2) ? Long.MIN_VALUE : row.getLong(2);
    return new CountedRange(TimeRange.closed(first, last), rows);
  }

  /**
   * Returns the timestamp of the row at the given offset in the range, or empty if the range has
   * fewer rows.
   */
  public OptionalLong timeAt(TimeRange range, long offset) {
    String rest = " ORDER BY " + time() + " LIMIT " + offset + ", " + (offset + 1);
    return select(time(), range, rest).stream()
        .mapToLong(row -> row.isNull(0) ? Long.MIN_VALUE : row.getLong(0))
        .findFirst();
  }

  /**
   * Returns the timestamp at which the range's newest {@code rows} rows begin, or the range's start
   * if it has fewer.
   */
  public long startOfNewest(TimeRange range, long rows) {
    long older = count(range) - rows;
    return older > 0 ? timeAt(range, older).orElse(range.from()) : range.from();
  }

  /** Returns the newest timestamp that is at most {@code skew} ahead of the server's clock. */
  public OptionalLong newestPresent(Duration skew) {
    long seconds = skew.plusNanos(999_999_999).toSeconds();
    Filter present = Filter.exactly("%s <= dateadd('s', %d, now())".formatted(time(), seconds));
    String rest = " ORDER BY " + time() + " DESC LIMIT 1";
    return select(time(), TimeRange.ALL, present, rest).stream()
        .mapToLong(row -> row.getLong(0))
        .findFirst();
  }

  private String time() {
    return Sql.identifier(relation.requireTime("Splitting a read").name());
  }

  private List<Row> select(String expressions, TimeRange range, String rest) {
    return select(expressions, range, Filter.EVERYTHING, rest);
  }

  private List<Row> select(String expressions, TimeRange range, Filter filter, String rest) {
    try (QueryResult result = client.query(relation.select(expressions, range, filter, rest))) {
      return result.toList();
    }
  }
}
