package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.digest.ChangedTimes;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Runs the queries with which a continuous read compares its table with its ledger. */
final class FollowedTable {
  private final QwpQueryClient client;
  private final Scan scan;
  private final RowCounter counter;

  FollowedTable(QwpQueryClient client, Scan scan) {
    this.client = client;
    // Ignore the scan's start time. The ledger records where the read began, and a restored
    // job may be configured with another start.
    this.scan = scan.startingAt(Long.MIN_VALUE);
    this.counter = new RowCounter(client, scan.relation());
  }

  Scan scan() {
    return scan;
  }

  /**
   * Counts the rows in a range, ignoring the filter. The server answers without reading the rows.
   */
  long count(TimeRange range) {
    return counter.count(range);
  }

  OptionalLong timeAt(TimeRange range, long offset) {
    return counter.timeAt(range, offset);
  }

  QueryResult open(Selection selection) {
    return selection.narrow(scan).open(client, selection.range());
  }

  /** Passes each batch to the action, which takes ownership of it. */
  void read(Selection selection, Consumer<ResultBatch> action) {
    drain(open(selection), action);
  }

  /** Reads the scan's columns from all rows of another relation. */
  void read(Relation other, Consumer<ResultBatch> action) {
    drain(scan.unfiltered().over(other).open(client, TimeRange.ALL), action);
  }

  private static void drain(QueryResult result, Consumer<ResultBatch> action) {
    try (result) {
      for (ResultBatch batch = result.nextBatch(); batch != null; batch = result.nextBatch()) {
        action.accept(batch);
      }
    }
  }

  /** Returns a timestamp at which two rows have the same key, if there is one. */
  OptionalLong findRepeatedKey(TimeRange range, List<String> key) {
    String columns = Sql.identifiers(key);
    String groups =
        scan.relation()
            .select(columns + ", count() _qwp_rows", range, scan.filter(), " GROUP BY " + columns)
            .sql();
    String sql =
        "SELECT %s FROM (%s) WHERE _qwp_rows > 1 LIMIT 1"
            .formatted(Sql.identifier(scan.followedTime().name()), groups);
    try (QueryResult result = client.query(sql)) {
      return result.toList().stream().mapToLong(row -> row.getLong(0)).findFirst();
    }
  }

  /**
   * Compares only the timestamps of a range with the known rows, which is cheap however wide the
   * rows are.
   */
  ChangedTimes compareTimes(TimeRange range, RowList known) {
    ChangedTimes changed = new ChangedTimes(known);
    try (QueryResult result = scan.select(List.of()).open(client, range)) {
      result.forEachBatch(batch -> changed.accept(batch.column(0).packedValues().asLongBuffer()));
    }
    changed.finish();
    return changed;
  }
}
