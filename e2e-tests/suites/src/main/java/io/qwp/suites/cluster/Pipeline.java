package io.qwp.suites.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The jobs of a run, and what each must have stored for a {@link Feed} of a given length. */
enum Pipeline {
  /** Rows with no key and no timestamp, into a plain table that a {@link ForeignWriter} shares. */
  APPEND(
      "appended",
      "id BIGINT, sym STRING, price DOUBLE, note STRING",
      """
      SELECT id, 's' || CAST(MOD(id, 997) AS STRING), CAST(id AS DOUBLE) / 4,
        CASE WHEN MOD(id, 5) <> 0 THEN 'n' || CAST(id AS STRING) END FROM ids""") {
    @Override
    String storedColumns() {
      return "id, sym, price, note";
    }

    @Override
    List<@Nullable Object> expected(long id, long fed) {
      return Arrays.asList(id, symbol(id), id / 4.0, note(id));
    }
  },

  /**
   * Running totals. A key changes for a few checkpoints and then never again, so an old value that
   * is put back stays to be seen.
   */
  UPSERT(
      "totals",
      "id BIGINT, ts TIMESTAMP(3), seen BIGINT, total BIGINT, PRIMARY KEY (id, ts) NOT ENFORCED",
      """
      SELECT k, ts, COUNT(*), SUM(id) FROM (
        SELECT id, id / 4000 * 20 + MOD(id, 20) AS k,
          CAST(TIMESTAMPADD(SECOND, CAST(id / 4000 AS INT), TIMESTAMP '1970-01-01 00:00:00')
            AS TIMESTAMP(3)) AS ts
        FROM ids)
      GROUP BY k, ts""") {
    private static final long WINDOW_IDS = 4000;
    private static final long WINDOW_KEYS = 20;

    @Override
    String storedColumns() {
      return "id, ts::LONG, seen, total";
    }

    @Override
    long expectedRows(long fed) {
      return (fed + WINDOW_IDS - 1) / WINDOW_IDS * WINDOW_KEYS;
    }

    @Override
    List<@Nullable Object> expected(long key, long fed) {
      long window = key / WINDOW_KEYS;
      long end = Math.min(fed, (window + 1) * WINDOW_IDS);
      LongSummaryStatistics ids =
          LongStream.iterate(
                  window * WINDOW_IDS + key % WINDOW_KEYS, id -> id < end, id -> id + WINDOW_KEYS)
              .summaryStatistics();
      return Arrays.asList(key, window * 1_000_000, ids.getCount(), ids.getSum());
    }

    @Override
    String progress() {
      return "coalesce(sum(seen), 0)";
    }
  },

  /**
   * Follows a table that is written out of order, and copies it. A row that the source repeats is
   * stored twice.
   */
  READ(
      "copied",
      "id BIGINT, sym STRING, price DOUBLE, note STRING, ts TIMESTAMP(6)",
      "SELECT id, sym, price, note, ts FROM feed") {
    @Override
    String storedColumns() {
      return "id, sym, price, note, ts::LONG";
    }

    @Override
    List<@Nullable Object> expected(long id, long fed) {
      return Arrays.asList(id, symbol(id), id / 4.0, note(id), Feed.time(id));
    }
  };

  private final String table;
  private final String columns;
  private final String query;

  Pipeline(String table, String columns, String query) {
    this.table = table;
    this.columns = columns;
    this.query = query;
  }

  String table() {
    return table;
  }

  /** In QuestDB's SQL: the rows that the job wrote. */
  String storedRows() {
    return table + " WHERE id >= 0 OR id IS NULL";
  }

  /** In Flink's SQL. */
  String columns() {
    return columns;
  }

  /** In Flink's SQL. */
  String insert() {
    return "INSERT INTO " + table + ' ' + query;
  }

  /** In QuestDB's SQL: the values that {@link #expected} gives. The first is the row's id. */
  abstract String storedColumns();

  /** In QuestDB's SQL: how many of the feed's rows have arrived, repeats included. */
  String progress() {
    return "count()";
  }

  /** The ids of the right rows are those from 0 to below this. */
  long expectedRows(long fed) {
    return fed;
  }

  abstract List<@Nullable Object> expected(long id, long fed);

  private static String symbol(long id) {
    return "s" + id % 997;
  }

  private static @Nullable String note(long id) {
    return id % 5 == 0 ? null : "n" + id;
  }
}
