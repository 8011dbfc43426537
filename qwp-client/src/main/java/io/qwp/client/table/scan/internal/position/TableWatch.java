package io.qwp.client.table.scan.internal.position;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.schema.internal.TableUnavailableException;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.schema.internal.WalStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches the server's counters for a table to detect that a row may have changed in place.
 *
 * <p>A row changes in place when a write matches an existing dedup key, or in a transaction other
 * than an insert, such as an UPDATE. A server restart resets the counters, which also looks like a
 * change. A false alarm only costs an audit.
 */
public final class TableWatch {
  /**
   * The counters are not read atomically, so a difference must show in this many samples in a row.
   */
  private static final int SAMPLES = 4;

  private final QwpQueryClient client;
  private final Relation relation;
  private Marks marks;

  /**
   * A change that is committed but not applied yet. It is reported once the server has applied it.
   */
  private @Nullable Sample unapplied;

  /**
   * The counter values at the last check of the table.
   *
   * @param appliedTxn the newest transaction that the reader has seen applied
   * @param overwrites the number of rows that replaced a row with the same dedup key
   * @param otherChanges a value that changes with any other kind of in-place change
   */
  public record Marks(int tableId, long appliedTxn, long overwrites, long otherChanges) {
    public static final Marks NONE = new Marks(-1, 0, 0, 0);
  }

  private record Sample(int tableId, long committedTxn, long overwrites, long otherChanges) {}

  public TableWatch(QwpQueryClient client, Relation relation, Marks marks) {
    this.client = client;
    this.relation = relation;
    this.marks = marks;
  }

  public Marks marks() {
    return marks;
  }

  /** Returns the WAL status, or null for a table without a WAL. */
  public @Nullable WalStatus walStatus() {
    return new Tables(client).walStatus(relation.name()).orElse(null);
  }

  /**
   * Updates the marks, and returns whether a row may have changed in place since the previous ones.
   */
  public boolean advance(@Nullable WalStatus wal) {
    Sample sample = sample(wal);
    for (int i = 1; i < SAMPLES && isNews(sample) && !relation.isDerived(); i++) {
      sample = sample(wal);
    }
    long applied = wal == null ? 0 : wal.appliedTxn();
    boolean replaced = sample.tableId != marks.tableId;
    long otherChanges = marks.otherChanges;
    if (replaced || applied >= sample.committedTxn) {
      otherChanges = sample.otherChanges;
      unapplied = null;
    } else if (unapplied != null && applied >= unapplied.committedTxn) {
      otherChanges = unapplied.otherChanges;
      unapplied = null;
    } else if (isNews(sample)) {
      unapplied = sample;
    }
    boolean changed =
        replaced || sample.overwrites != marks.overwrites || otherChanges != marks.otherChanges;
    long newest = replaced ? applied : Math.max(applied, marks.appliedTxn);
    marks = new Marks(sample.tableId, newest, sample.overwrites, otherChanges);
    return changed;
  }

  private boolean isNews(Sample sample) {
    return unapplied == null && sample.otherChanges != marks.otherChanges;
  }

  private Sample sample(@Nullable WalStatus wal) {
    Row row = counters();
    int id = row.getInt(0);
    if (wal == null) {
      // Without a WAL, use the time of the last write. If that is unknown too, always report a
      // change.
      return new Sample(id, 0, 0, row.isNull(4) ? System.nanoTime() : row.getLong(4));
    }
    if (relation.isDerived()) {
      // No counter shows that a refresh replaced rows, so every transaction counts as a change.
      return new Sample(id, wal.appliedTxn(), 0, wal.appliedTxn());
    }
    long committed = Math.max(wal.committedTxn(), counter(row, 1));
    return new Sample(id, committed, counter(row, 3), committed - counter(row, 2));
  }

  private Row counters() {
    String sql =
        "SELECT id, wal_txn, wal_tx_count, wal_dedup_row_count_since_start,"
            + " table_last_write_timestamp, ttlValue FROM tables() WHERE lower(table_name) = lower("
            + Sql.literal(relation.name())
            + ")";
    try (QueryResult result = client.query(sql)) {
      List<Row> rows = result.toList();
      if (rows.isEmpty()) {
        throw new TableUnavailableException(
            "The server does not list %s. It may be starting, or the user may lack a grant."
                .formatted(relation));
      }
      return rows.get(0);
    }
  }

  private static long counter(Row row, int column) {
    return row.isNull(column) ? 0 : row.getLong(column);
  }

  public boolean hasTtl() {
    return counters().getInt(5) != 0;
  }

  /** Returns whether a view is being refreshed, or has transactions that are not applied yet. */
  public boolean isRefreshing() {
    if (relation.isMaterializedView()) {
      String sql =
          "SELECT 1 FROM materialized_views() WHERE view_status = 'refreshing' AND view_name = "
              + Sql.literal(relation.name());
      try (QueryResult result = client.query(sql)) {
        if (!result.toList().isEmpty()) {
          return true;
        }
      }
    }
    WalStatus wal = walStatus();
    return wal != null && wal.appliedTxn() < wal.committedTxn();
  }

  /**
   * Returns whether the server lacks transactions that the reader has seen, as a lagging replica
   * does.
   */
  public boolean isBehind() {
    WalStatus wal = walStatus();
    return wal != null
        && wal.appliedTxn() < marks.appliedTxn
        && counters().getInt(0) == marks.tableId;
  }
}
