package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.write.LossyKind;
import java.time.Duration;

/** Follows a writer or a committer, for metrics. It is called on their thread. */
public interface WriteListener {
  WriteListener NONE = new WriteListener() {};

  /** Rows were encoded and logged. */
  default void onRowsLogged(long rows, long bytes) {}

  default void onBadRow() {}

  /** A bundle's commit is about to start. */
  default void beforeCommit() {}

  /** A commit waits up to this long for an earlier one that is in doubt. Zero ends the wait. */
  default void onWaitingInDoubt(Duration remaining) {}

  /** The server has lost rows that it had acknowledged, and they are sent again. */
  default void onLossFound() {}

  /** Values of a row that is stored were changed, as the user allows. */
  default void onLossyValues(LossyKind kind, int count) {}

  /** The server has acknowledged a whole log. */
  default void onCommit(Duration latency) {}

  /** A transaction was committed from its log, since it was not open on the server. */
  default void onReplay() {}

  /** An open transaction was rolled back. */
  default void onRollback() {}

  /** A commit has looked whether the table is suspended. */
  default void onTableChecked(String table, boolean suspended) {}
}
