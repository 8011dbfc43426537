package io.qwp.client.table.lookup.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import java.time.Duration;
import java.time.Instant;

/**
 * Holds a probe back until the table has a later row, since the row that it should find may still
 * be on its way. Thread-safe.
 *
 * <p>A table that has stood still for a whole wait is taken to be complete for all probes but those
 * timed near the present. Otherwise each probe past the end of a finished table would wait in vain.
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

  /** Returns when the table has passed the time of every probe, or the probe has waited enough. */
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

  /** Rows dated in the future come from a wrong clock, and say nothing of the table's progress. */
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
