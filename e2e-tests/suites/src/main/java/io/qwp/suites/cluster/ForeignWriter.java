package io.qwp.suites.cluster;

import io.qwp.testkit.HttpSql;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;

/**
 * Another writer on the append job's table, which exists before that job does. Each batch is two
 * identical rows with a negative id, and now and then it adds a column.
 */
final class ForeignWriter {
  private static final String TABLE = Pipeline.APPEND.table();
  private static final int BATCHES_PER_COLUMN = 200;

  private final HttpSql sql;
  private final Set<Long> acknowledged = new HashSet<>();
  private long batches;

  ForeignWriter(HttpSql sql) {
    this.sql = sql;
    sql.execute(
        "CREATE TABLE %s (id LONG, sym SYMBOL, price DOUBLE, note VARCHAR, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(TABLE));
  }

  void writeBatch() {
    long id = - ++batches;
    try {
      if (batches % BATCHES_PER_COLUMN == 1) {
        sql.execute("ALTER TABLE %s ADD COLUMN extra%d INT".formatted(TABLE, batches));
      }
      sql.execute(
          "INSERT INTO %s (id, ts) SELECT %d, now() FROM long_sequence(2)".formatted(TABLE, id));
      acknowledged.add(id);
    } catch (UncheckedIOException | IllegalStateException serverIsDown) {
      // The batch may or may not be stored, and is not counted.
    }
  }

  Tally tally() {
    long whole =
        sql.rows(TABLE, "SELECT id, count() FROM " + TABLE + " WHERE id < 0").stream()
            .filter(row -> acknowledged.contains(row.get(0)) && Long.valueOf(2).equals(row.get(1)))
            .count();
    return new Tally(2L * acknowledged.size(), acknowledged.size() - whole, 0, 0);
  }
}
