package io.qwp.client.table.scan.internal.query;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.schema.internal.Tables;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Ensures that a read sees the writes that were acknowledged before it began. */
public final class AppliedWrites {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private AppliedWrites() {}

  /**
   * Waits until the server has applied the WAL of every table that the relation reads.
   *
   * @throws io.qwp.client.table.schema.internal.TableUnavailableException if one is suspended, or
   *     stays behind
   */
  public static void await(QwpQueryClient client, Relation relation) {
    Tables tables = new Tables(client);
    if (relation.kind() == Relation.Kind.STORED) {
      tables.awaitApplied(relation.name(), PATIENCE);
      return;
    }
    List<Row> behind = rows(client, "SELECT name FROM wal_tables() WHERE writerTxn < sequencerTxn");
    if (behind.isEmpty()) {
      return;
    }
    String sql = withViews(client, relation.name());
    for (Row row : behind) {
      String table = String.valueOf(row.getString(0));
      if (mentions(sql, table)) {
        tables.awaitApplied(table, PATIENCE);
      }
    }
  }

  /**
   * Appends the SQL of every view that the query mentions, recursively. The server does not report
   * which tables a query reads, so the caller searches this text for their names.
   */
  private static String withViews(QwpQueryClient client, String sql) {
    List<Row> views = rows(client, "SELECT view_name, view_sql FROM views()");
    StringBuilder text = new StringBuilder(sql);
    boolean[] added = new boolean[views.size()];
    for (int length = 0; length < text.length(); ) {
      length = text.length();
      for (int i = 0; i < added.length; i++) {
        if (!added[i] && mentions(text, String.valueOf(views.get(i).getString(0)))) {
          added[i] = true;
          text.append('\n').append(views.get(i).getString(1));
        }
      }
    }
    return text.toString();
  }

  private static boolean mentions(CharSequence sql, String name) {
    return Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(sql).find();
  }

  private static List<Row> rows(QwpQueryClient client, String sql) {
    try (QueryResult result = client.query(sql)) {
      return result.toList();
    }
  }
}
