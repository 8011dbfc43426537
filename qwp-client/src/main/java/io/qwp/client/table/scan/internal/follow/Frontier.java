package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.schema.internal.WalStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Computes how far the watermark of a continuous read may advance, given the allowed lateness.
 *
 * <p>The limit never moves back. It advances to a timestamp only after the server has applied all
 * transactions that were committed when that timestamp became due.
 */
final class Frontier {
  static final long NONE = Long.MIN_VALUE;

  private final long lateness;
  private final long latenessNanos;
  private final Deque<Sighting> sightings = new ArrayDeque<>();
  private long due = NONE;
  private long readable = NONE;
  private @Nullable Promise waiting;

  private record Sighting(long time, long atNanos) {}

  private record Promise(long time, long txn) {}

  Frontier(TimeColumn time, Duration lateness) {
    this.lateness = time.toUnits(lateness);
    this.latenessNanos = lateness.toNanos();
  }

  /** Records the table's newest timestamp that is not in the future. */
  void see(long newest, long nowNanos) {
    if (sightings.isEmpty() || sightings.getLast().time() < newest) {
      sightings.addLast(new Sighting(newest, nowNanos));
    }
    due = Math.max(due, newest - lateness);
    while (!sightings.isEmpty() && nowNanos - sightings.getFirst().atNanos() >= latenessNanos) {
      due = Math.max(due, sightings.removeFirst().time());
    }
  }

  /**
   * Returns the latest timestamp that the watermark may reach, or {@link #NONE}.
   *
   * @param wal the WAL status, queried after the last {@link #see}; null for a table without a WAL
   */
  long readable(@Nullable WalStatus wal) {
    if (wal == null || wal.appliedTxn() >= wal.committedTxn()) {
      readable = due;
      waiting = null;
    } else if (waiting == null || wal.committedTxn() < waiting.txn()) {
      // Transaction numbers restart when a table is replaced.
      waiting = new Promise(due, wal.committedTxn());
    } else if (wal.appliedTxn() >= waiting.txn()) {
      readable = waiting.time();
      waiting = new Promise(due, wal.committedTxn());
    }
    return readable;
  }
}
