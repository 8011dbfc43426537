package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.write.LossyKind;
import java.time.Duration;

/** Receives the events of a writer or committer for metrics, on that writer's thread. */
public interface WriteListener {
  WriteListener NONE = new WriteListener() {};

  /** Rows were encoded and logged. */
  default void onRowsLogged(long rows, long bytes) {}

  default void onBadRow() {}

  /** A bundle's commit is about to start. */
  default void beforeCommit() {}

  /**
   * A commit will wait at most this long for an earlier commit in doubt. Zero means that the wait
   * is over.
   */
  default void onWaitingInDoubt(Duration remaining) {}

  /** The server has lost rows that it had acknowledged, and they are sent again. */
  default void onLossFound() {}

  /** Values of a stored row were changed in a way that the user allows. */
  default void onLossyValues(LossyKind kind, int count) {}

  /** The server has acknowledged a whole log. */
  default void onCommit(Duration latency) {}

  /** A transaction was committed from its log, since it was not open on the server. */
  default void onReplay() {}

  /** The age of the oldest transaction that the server has acknowledged but not yet applied. */
  default void onApplyLag(Duration lag) {}

  /** An open transaction was rolled back. */
  default void onRollback() {}

  /** A commit has checked whether the table is suspended. */
  default void onTableChecked(String table, boolean suspended) {}
}
