package io.qwp.client.table.scan.internal.cursor;

/** Receives a cursor's events, for metrics. It is called on the thread that polls the cursor. */
public interface ScanListener {
  ScanListener NONE = new ScanListener() {};

  /** Called when the read resumes after a timeout or a lost connection. */
  default void onResume() {}

  /** Called when a continuous read skips or re-reads rows that it cannot deliver exactly. */
  default void onLateRows(long rows) {}

  /** Called after each check of a followed table, with an estimate of the rows left to read. */
  default void onPoll(long rowsAhead, boolean suspended) {}
}
