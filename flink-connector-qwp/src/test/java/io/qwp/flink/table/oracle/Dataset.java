package io.qwp.flink.table.oracle;

import io.qwp.client.table.internal.Sql;
import io.qwp.testkit.QwpServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;

/**
 * The same rows in QuestDB and in plain tables: orders, and two dimension tables. There are few
 * distinct values, so that joins find matches. They include NULL, the empty string, a quote, and
 * doubles that QuestDB's tolerance treats as equal.
 *
 * @param keyed the dimension table that deduplicates on {@code (k, ts)}
 */
record Dataset(String orders, String dimension, String keyed) {
  static final String COLUMNS =
      "id INT, k STRING, n INT, big BIGINT, d DOUBLE, tier STRING, ts TIMESTAMP_LTZ(6)";

  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

  /** The plain table with the newest row of each {@code k}. */
  static String newestOf(String table) {
    return table + "_newest";
  }

  static Dataset create(QwpServer server, Dice dice) {
    return new Dataset(
        table(server, dice, 24, "SYMBOL", ""),
        table(server, dice, 16, "VARCHAR", ""),
        table(server, dice, 16, "SYMBOL INDEX", " DEDUP UPSERT KEYS(ts, k)"));
  }

  private static String table(QwpServer server, Dice dice, int size, String keyType, String keys) {
    String name = QwpServer.uniqueTable("oracle");
    List<Row> rows = new ArrayList<>();
    Map<Object, Row> newest = new HashMap<>();
    for (int id = 0; id < size; id++) {
      Row row =
          Row.of(
              id,
              dice.of(Arrays.asList("a", "b", "c", "", "it's", null)),
              dice.of(Arrays.asList(0, 1, 2, 3, null)),
              dice.of(Arrays.asList(1L, 2L, 3L, (1L << 32) + 1, null)),
              dice.of(Arrays.asList(1.0, 1.00000000001, 2.0, 2.5, null)),
              dice.of(Arrays.asList("gold", "basic", null)),
              START.plusSeconds(id * 3600L).plusNanos(dice.below(2) * 1000L));
      rows.add(row);
      newest.put(row.getField(1), row);
    }
    PlainCatalog.rowsOf(name).addAll(rows);
    PlainCatalog.rowsOf(newestOf(name)).addAll(newest.values());
    server.execute(
        "CREATE TABLE %s (id INT, k %s, n INT, big LONG, d DOUBLE, tier SYMBOL, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL%s"
            .formatted(name, keyType, keys));
    server.execute(
        "INSERT INTO %s VALUES %s"
            .formatted(name, rows.stream().map(Dataset::tuple).collect(Collectors.joining(", "))));
    return name;
  }

  private static String tuple(Row row) {
    return IntStream.range(0, row.getArity())
        .mapToObj(row::getField)
        .map(v -> v == null || v instanceof Number ? String.valueOf(v) : Sql.literal(v.toString()))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
