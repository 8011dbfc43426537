package io.qwp.suites.client;

import io.qwp.client.QwpSender;
import io.qwp.client.types.UndeliveredRow;
import io.qwp.testkit.QwpServer;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table of numbered batches, in which a bad row has a value that its column cannot hold. A row is
 * known by its batch and its place there.
 */
final class Batches {
  /** Row {@code n} of batch {@code tx} has the symbol {@code "s" + (tx + n / ROWS_PER_SYMBOL)}. */
  static final int ROWS_PER_SYMBOL = 16;

  static final int NO_BAD_ROW = -1;

  private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");

  record Id(long batch, long row) {
    static Id of(UndeliveredRow row) {
      return new Id((Long) value(row, "tx"), (Long) value(row, "n"));
    }

    private static Object value(UndeliveredRow row, String column) {
      return Objects.requireNonNull(row.values().get(column));
    }
  }

  private Batches() {}

  static String createTable(QwpServer server) {
    String table = QwpServer.uniqueTable("chaos");
    server.execute(
        "CREATE TABLE %s (sym SYMBOL, tx LONG, n LONG, small INT, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table));
    return table;
  }

  /** The place of the bad row that one batch in {@code oneIn} has. */
  static int chooseBadRow(Random random, int rows, int oneIn) {
    return random.nextInt(oneIn) == 0 ? random.nextInt(rows) : NO_BAD_ROW;
  }

  static void write(QwpSender sender, String table, long batch, int rows, int badRow) {
    for (int n = 0; n < rows; n++) {
      writeRow(sender, table, batch, n, n == badRow);
    }
  }

  static void writeRow(QwpSender sender, String table, long batch, int n, boolean isBad) {
    sender
        .table(table)
        .symbol("sym", "s" + (batch + n / ROWS_PER_SYMBOL))
        .longColumn("tx", batch)
        .longColumn("n", n)
        .longColumn("small", isBad ? Long.MAX_VALUE : n)
        .at(EPOCH.plusMillis(batch));
  }

  static Set<Id> stored(QwpServer server, String table) {
    return server.rows(table, "SELECT DISTINCT tx, n FROM " + table).stream()
        .map(
            row ->
                new Id(
                    (Long) Objects.requireNonNull(row.get(0)),
                    (Long) Objects.requireNonNull(row.get(1))))
        .collect(Collectors.toSet());
  }

  static Set<Id> ids(Collection<UndeliveredRow> rows) {
    return rows.stream().map(Id::of).collect(Collectors.toSet());
  }
}
