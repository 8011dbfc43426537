package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowLog;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A first pass over some rows, which fingerprints them but delivers none. It is needed because a
 * new row can be told from a changed one only after all rows have been seen. A small result is kept
 * in memory for the second pass, and a large one is queried again.
 */
final class Reading {
  private static final long MAX_KEPT_BYTES = 16L << 20;

  private final FollowedTable table;
  private final Selection selection;
  private final Queue<ResultBatch> kept = new ArrayDeque<>();
  private final RowDigest rows;
  private long bytes;

  /**
   * Runs the query.
   *
   * @param log receives the timestamps and fingerprints
   * @param witness receives each fingerprint, in order
   */
  Reading(
      FollowedTable table,
      Selection selection,
      Fingerprinter fingerprinter,
      RowLog log,
      LongConsumer witness) {
    this.table = table;
    this.selection = selection;
    table.read(
        selection,
        batch -> {
          fingerprinter.read(batch);
          long[] times = fingerprinter.times();
          long[] prints = fingerprinter.prints();
          log.add(times, prints, 0, batch.rowCount());
          for (int row = 0; row < batch.rowCount(); row++) {
            witness.accept(prints[row]);
          }
          keep(batch);
        });
    this.rows = log.digest();
  }

  private void keep(ResultBatch batch) {
    bytes += batch.wireSize();
    kept.add(batch);
    if (bytes > MAX_KEPT_BYTES) {
      discard();
    }
  }

  RowDigest rows() {
    return rows;
  }

  /**
   * Returns the rows for the second pass. If they have to be queried again, the table may have
   * changed in between.
   */
  Delivery.Batches again() {
    return bytes > MAX_KEPT_BYTES ? query(table, selection) : kept::poll;
  }

  /** Releases the kept batches when no second pass is needed. */
  void discard() {
    kept.forEach(ResultBatch::release);
    kept.clear();
  }

  static Delivery.Batches query(FollowedTable table, Selection selection) {
    QueryResult result = table.open(selection);
    return new Delivery.Batches() {
      @Override
      public @Nullable ResultBatch next() {
        return result.nextBatch();
      }

      @Override
      public void close() {
        result.close();
      }
    };
  }
}
