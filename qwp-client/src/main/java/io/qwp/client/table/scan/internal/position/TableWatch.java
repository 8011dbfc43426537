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
 * Reads the server's counters for a table, to learn whether a row may have changed in place.
 *
 * <p>That takes a write that met a dedup key, or a transaction that is not an insert, such as an
 * UPDATE. The counters start again with the server, which also reads as a possible change. A false
 * alarm costs only an {@code Audit}.
 */
public final class TableWatch {
  /** Two counters are not read at one instant, so a difference must show this often. */
  private static final int SAMPLES = 4;

  private final QwpQueryClient client;
  private final Relation relation;
  private Marks marks;

  /** A change that was committed, and cannot be looked for until it has been applied. */
  private @Nullable Sample unapplied;

  /**
   * The counters as they were when the table was last looked at.
   *
   * @param appliedTxn the newest transaction that the reader has seen applied
   * @param overwrites rows that replaced another with their key
   * @param otherChanges moves with any other way in which a row can change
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

  /** Null for a table without a WAL. */
  public @Nullable WalStatus walStatus() {
    return new Tables(client).walStatus(relation.name()).orElse(null);
  }

  /** Returns whether a row may have changed in place since the marks, and moves them on. */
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
      // With no record of its last write either, the table may have changed at any time.
      return new Sample(id, 0, 0, row.isNull(4) ? System.nanoTime() : row.getLong(4));
    }
    if (relation.isDerived()) {
      // A refresh replaces whole ranges, and no counter shows it.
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

  /** Whether a view has rows on the way. */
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

  /** Whether the server lacks transactions that the reader has seen, as a lagging replica does. */
  public boolean isBehind() {
    WalStatus wal = walStatus();
    return wal != null
        && wal.appliedTxn() < marks.appliedTxn
        && counters().getInt(0) == marks.tableId;
  }
}
