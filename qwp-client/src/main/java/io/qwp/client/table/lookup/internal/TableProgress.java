package io.qwp.client.table.lookup.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import java.time.Duration;
import java.time.Instant;

/**
 * Delays a probe until the table has a later row, because the row that it should match may not have
 * arrived yet. Thread-safe.
 *
 * <p>If the table has not advanced for the maximum wait, only probes near the current time keep
 * waiting. Otherwise every probe past the end of a finished table would wait in vain.
 */
final class TableProgress {
  private static final long MAX_POLL_MILLIS = 50;

  private final String newestQuery;
  private final TimeColumn time;
  private final Duration maxWait;

  private volatile Instant newest = Instant.MIN;
  private long movedAtNanos = System.nanoTime();

  TableProgress(String table, TimeColumn time, Duration maxWait) {
    String column = Sql.identifier(time.name());
    this.newestQuery =
        "SELECT %s FROM %s WHERE %1$s <= $1 ORDER BY %1$s DESC LIMIT 1"
            .formatted(column, Sql.identifier(table));
    this.time = time;
    this.maxWait = maxWait;
  }

  /** Blocks until, for every probe, the table has passed its time or its wait is over. */
  void await(QwpQueryClient client, Iterable<Probe> probes) {
    if (maxWait.isZero()) {
      return;
    }
    Backoff backoff = new Backoff(2, MAX_POLL_MILLIS, 0, 0);
    boolean looked = false;
    for (Probe probe : probes) {
      while (!newest.isAfter(probe.time()) && !(looked && hasWaitedEnough(probe))) {
        if (looked) {
          backoff.pause();
        }
        look(client);
        looked = true;
      }
    }
  }

  private synchronized boolean hasWaitedEnough(Probe probe) {
    boolean present = Duration.between(Instant.now(), probe.time()).abs().compareTo(maxWait) < 0;
    return isOver(probe.askedAtNanos()) || (!present && isOver(movedAtNanos));
  }

  private boolean isOver(long startNanos) {
    return Duration.ofNanos(System.nanoTime() - startNanos).compareTo(maxWait) >= 0;
  }

  /**
   * Queries the table's newest timestamp. Rows dated in the future come from a wrong clock, so they
   * are ignored.
   */
  private void look(QwpQueryClient client) {
    Instant horizon = Instant.ofEpochMilli(System.currentTimeMillis()).plus(maxWait);
    try (QueryResult result = client.query(newestQuery, horizon)) {
      result.forEachBatch(
          batch -> {
            if (batch.rowCount() > 0) {
              saw(time.toInstant(batch.column(0).getLong(0)));
            }
          });
    }
  }

  private synchronized void saw(Instant row) {
    if (row.isAfter(newest)) {
      newest = row;
      movedAtNanos = System.nanoTime();
    }
  }
}
