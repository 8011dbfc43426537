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
 * Applies {@link LateRows} to a change that the reader cannot deliver. Most methods throw if the
 * read is to fail, and otherwise report the change and return whether to deliver rows again.
 */
final class Undeliverable {
  private static final Logger LOG = LoggerFactory.getLogger(Undeliverable.class);

  /** How long a read that is not to fail waits for a server that lags. */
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

  /** Rows changed after an insert-only read had delivered them. */
  boolean changed(TimeRange range, long rows) {
    return report(
        rows,
        ("%d row(s) of %s %s changed after they were read, or were dropped and loaded again with"
                    + " other values. An insert-only read cannot deliver that.")
                .formatted(rows, relation, describe(range))
            + UPSERT);
  }

  /** A sketch differs from the table by more rows than it can name. */
  boolean tooMany(TimeRange range, long before, long now) {
    return report(
        Math.max(1, Math.abs(now - before)),
        ("Too many rows of %s %s arrived late or changed to tell them from the others: %d were read,"
                    + " and now there are %d. Beyond the newest %d rows only scattered ones can be"
                    + " found. A greater 'scan.recent-rows' would prevent this for rows read from now on.")
                .formatted(relation, describe(range), before, now, settings.recentRows())
            + (relation.dedupKeys().isEmpty() ? "" : UPSERT));
  }

  /** Rows arrived among others whose fingerprints are not known. */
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

  /** Keys are gone. Only their fingerprints were kept, and no delete can be made from those. */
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

  /** Two rows have one key, so an upsert read would lose one of them. */
  ScanException repeatedKey(long at) {
    return new ScanException(
        ("Two rows of %s at %s have the same key %s, so one would replace the other. Add columns to"
                + " the key, or read the table as inserts. With 'scan.late-rows' = 'count' the"
                + " row that is read last wins.")
            .formatted(relation, time.toInstant(at), settings.key()));
  }

  /**
   * Call this before missing rows are taken for gone. If they were forgotten because a replica
   * lags, they would be delivered again once it has them.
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
