package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.ingress.internal.RowCap;
import io.qwp.client.internal.values.Names;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts a replayed transaction's rows against the cap of the server that it goes to, which may be
 * lower than the cap that it was written for.
 */
final class RowCapGuard {
  static final long HOLD = -1;

  private final FrameSource source;
  private final RowCap policy;
  private final long cap;
  private final Map<String, Long> rowsByTable = new HashMap<>();

  /** The table that has reached the cap in the open transaction. */
  private @Nullable String fullTable;

  /** The next frame to examine in the search for the transaction's end. */
  private long lookAhead;

  /**
   * Whether the server may commit this transaction in parts, so that its rows need no more
   * counting.
   */
  private boolean splitting;

  RowCapGuard(FrameSource source, RowCap policy, long cap) {
    this.source = source;
    this.policy = policy;
    this.cap = cap;
  }

  /**
   * Counts the next frame's rows, and returns whether it may be sent. If not, call {@link
   * #resolve}.
   */
  boolean admits(Frame frame, IngressFrameReader reader) {
    if (policy == RowCap.COMMIT_IN_PARTS) {
      return true;
    }
    boolean mayCommit = policy != RowCap.REFUSE && (splitting || frame.endsTransaction());
    if (fullTable == null && !mayCommit) {
      reader.countRows(frame, this::count);
    }
    if (fullTable != null) {
      return false;
    }
    if (frame.endsTransaction()) {
      rowsByTable.clear();
      splitting = false;
    }
    return true;
  }

  /**
   * Handles a transaction that would reach the cap, according to whether it ends in a commit or a
   * rollback.
   *
   * @return the sequence to continue from, or {@link #HOLD} if the transaction has not ended yet
   */
  long resolve(long sequence) {
    lookAhead = Math.max(lookAhead, sequence);
    Frame end = source.read(lookAhead);
    while (end != null && !end.endsTransaction()) {
      end = source.read(++lookAhead);
    }
    boolean rolledBack = end != null && end.isRollback();
    if (rolledBack || policy != RowCap.REFUSE) {
      fullTable = null;
      splitting = true;
      return rolledBack ? lookAhead : sequence;
    }
    if (end == null) {
      return HOLD;
    }
    throw new TransactionTooLargeException(
        "a strict transaction has too many rows of table '%s' for this server, which would commit it in parts at %d; raise qwp.max.uncommitted.rows there"
            .formatted(fullTable, cap));
  }

  private void count(String table, int rows) {
    if (rowsByTable.merge(Names.fold(table), (long) rows, Long::sum) >= cap && rows > 0) {
      fullTable = table;
    }
  }
}
