package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.TailSettings.LateRows;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.position.TableWatch;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.internal.TableUnavailableException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the {@link LateRows} setting to a change that the reader cannot deliver. Under {@code
 * FAIL} the methods throw. Otherwise they report the change, and most return whether to deliver the
 * rows again.
 */
final class Undeliverable {
  private static final Logger LOG = LoggerFactory.getLogger(Undeliverable.class);

  /** How long a read under {@code COUNT} or {@code REREAD} waits for a lagging server. */
  private static final Duration LAG_PATIENCE = Duration.ofSeconds(30);

  private static final String UPSERT =
      " With 'scan.changelog-mode' = 'upsert', changed rows are delivered as updates.";
  private static final String COUNT = "'scan.late-rows' = 'count' goes on without them";
  private static final String WAY_ON =
      " To go on, restore the last checkpoint with one more setting: "
          + COUNT
          + ", and 'reread' delivers them but may repeat other rows of that time.";

  private final Relation relation;
  private final TimeColumn time;
  private final TailSettings settings;
  private final ScanListener listener;
  private boolean lagging;
  private long laggingSinceNanos;

  Undeliverable(Scan scan, TailSettings settings, ScanListener listener) {
    this.relation = scan.relation();
    this.time = scan.followedTime();
    this.settings = settings;
    this.listener = listener;
  }

  /** Handles rows that changed after an insert-only read delivered them. */
  boolean changed(TimeRange range, long rows) {
    return report(
        rows,
        ("%d row(s) of %s %s changed after they were read, or were dropped and loaded again with"
                    + " other values. An insert-only read cannot deliver that.")
                .formatted(rows, relation, describe(range))
            + UPSERT);
  }

  /** Handles a block whose difference from the table is too large to decode from its sketch. */
  boolean tooMany(TimeRange range, long before, long now) {
    return report(
        Math.max(1, Math.abs(now - before)),
        ("Too many rows of %s %s arrived late or changed to tell them from the others: %d were read,"
                    + " and now there are %d. Beyond the newest %d rows only scattered ones can be"
                    + " found. A greater 'scan.recent-rows' would prevent this for rows read from now on.")
                .formatted(relation, describe(range), before, now, settings.recentRows())
            + (relation.dedupKeys().isEmpty() ? "" : UPSERT));
  }

  /** Handles rows that arrived in a range whose fingerprints are not known yet. */
  boolean amongUnread(TimeRange range, long rows) {
    return settings.isUpsert()
        || report(
            rows,
            ("%d late row(s) arrived in %s %s before the reader had fingerprints of the rows there,"
                    + " so it cannot tell which are new. It has none at first after a start at the"
                    + " latest row, or after a restore with fewer columns, another column type,"
                    + " another filter or the state of an older release.")
                .formatted(rows, relation, describe(range)));
  }

  /**
   * Handles keys that are gone from the table but cannot be retracted, because only their
   * fingerprints were kept.
   */
  void vanished(TimeRange range, long rows) {
    String cause =
        ("%d row(s) of %s %s are gone, have another key or no longer pass the filter, although their"
                + " partition is still there. This read cannot retract them: only a Flink read of rows can, among the newest rows.")
            .formatted(rows, relation, describe(range));
    if (settings.lateRows() == LateRows.FAIL) {
      throw new ScanException(
          cause
              + " Start the read again for an exact result, or restore the last checkpoint with"
              + " 'scan.late-rows' = 'count' to keep their last values.");
    }
    LOG.warn("{} Their last values stay.", cause);
    listener.onLateRows(rows);
  }

  /** Returns the error for two rows with the same key, of which an upsert read would lose one. */
  ScanException repeatedKey(long at) {
    return new ScanException(
        ("Two rows of %s at %s have the same key %s, so one would replace the other. Add columns to"
                + " the key, or read the table as inserts. With 'scan.late-rows' = 'count' the"
                + " row that is read last wins.")
            .formatted(relation, time.toInstant(at), settings.key()));
  }

  /**
   * Throws a retryable error if the server is a lagging replica. Call this before treating missing
   * rows as dropped, or they would be delivered again once the replica catches up.
   */
  void checkServer(TableWatch watch) {
    boolean before = lagging;
    lagging = watch.isBehind();
    if (lagging && !before) {
      laggingSinceNanos = System.nanoTime();
    }
    if (lagging
        && (settings.lateRows() == LateRows.FAIL
            || System.nanoTime() - laggingSinceNanos < LAG_PATIENCE.toNanos())) {
      throw new TableUnavailableException(
          ("The server lacks transactions of %s that the reader has seen. It may be a replica that"
                  + " lags. If they are lost for good, 'scan.late-rows' = 'count' goes on.")
              .formatted(relation));
    }
  }

  private boolean report(long rows, String cause) {
    if (settings.lateRows() == LateRows.FAIL) {
      throw new ScanException(cause + WAY_ON);
    }
    boolean again = settings.lateRows() == LateRows.REREAD;
    LOG.warn("{} {}", cause, again ? "They are read again." : "They are left out.");
    listener.onLateRows(rows);
    return again;
  }

  private String describe(TimeRange range) {
    if (range.width() == 1) {
      return "at " + time.toInstant(range.from());
    }
    String end = time.toInstant(range.to() - 1).toString();
    return range.from() == Long.MIN_VALUE
        ? "up to " + end
        : "between " + time.toInstant(range.from()) + " and " + end;
  }
}
