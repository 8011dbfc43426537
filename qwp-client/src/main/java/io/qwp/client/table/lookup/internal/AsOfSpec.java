package io.qwp.client.table.lookup.internal;

import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a point-in-time lookup. All readers of one instance share what they learn about the
 * table's progress.
 */
public final class AsOfSpec implements Serializable {
  public static final Duration DEFAULT_MAX_WAIT = Duration.ofSeconds(5);

  private static final long serialVersionUID = 1L;

  private final Scan scan;
  private final List<KeyColumn> keys;
  private final @Nullable Duration tolerance;
  private final Duration maxWait;
  private transient @Nullable TableProgress progress;

  /**
   * Validates everything that can be checked without asking the server.
   *
   * @param scan the table, the columns to return, and a filter on the rows that may match
   * @param keyColumns the columns to match; if empty, every row is a candidate
   * @param tolerance how much older than the probe a row may be, or null for any age
   * @param maxWait how long a probe waits for the table to pass its time
   * @throws IllegalArgumentException if the table, a key column or a duration cannot be used
   */
  public AsOfSpec(
      Scan scan, List<String> keyColumns, @Nullable Duration tolerance, Duration maxWait) {
    Relation table = scan.relation();
    if (table.time().filter(TimeColumn::designated).isEmpty()) {
      throw new IllegalArgumentException(
          "A point-in-time lookup needs a table or materialized view with a designated timestamp, and %s is none."
              .formatted(table));
    }
    if (maxWait.isNegative() || (tolerance != null && tolerance.isNegative())) {
      throw new IllegalArgumentException(
          "The tolerance and the wait of a point-in-time lookup cannot be negative.");
    }
    this.scan = scan;
    this.keys = keyColumns.stream().map(name -> new KeyColumn(table, name)).toList();
    this.tolerance = tolerance;
    this.maxWait = maxWait;
  }

  public Scan scan() {
    return scan;
  }

  List<KeyColumn> keys() {
    return keys;
  }

  @Nullable Duration tolerance() {
    return tolerance;
  }

  TimeColumn time() {
    return scan.relation().time().orElseThrow();
  }

  synchronized TableProgress progress() {
    if (progress == null) {
      progress = new TableProgress(scan.relation().name(), time(), maxWait);
    }
    return progress;
  }
}
