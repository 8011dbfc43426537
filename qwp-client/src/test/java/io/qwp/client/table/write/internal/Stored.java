package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.testkit.QwpServer;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the server's own HTTP endpoint says that a table holds. */
public final class Stored {
  private Stored() {}

  public static ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(1));
  }

  /**
   * The ids from 0 up to {@code count} are there once each, with their own values, and no others.
   */
  public static void assertExact(QwpServer server, String table, long count) {
    String sql =
        "SELECT count(), count_distinct(id), min(id), max(id),"
            + " sum(CASE WHEN k = concat('key', id % 7) THEN 0 ELSE 1 END) FROM "
            + table;
    assertThat(server.rows(table, sql)).containsExactly(List.of(count, count, 0L, count - 1, 0L));
  }

  public static List<Object> column(QwpServer server, String table, String sql) {
    return server.rows(table, sql).stream().map(row -> row.get(0)).toList();
  }

  static List<Object> keys(QwpServer server, String table) {
    return column(
        server, table, "SELECT \"column\" FROM table_columns('" + table + "') WHERE upsertKey");
  }

  static List<Object> types(QwpServer server, String table) {
    return column(
        server, table, "SELECT concat(\"column\", ' ', type) FROM table_columns('" + table + "')");
  }
}
