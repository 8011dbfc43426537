package io.qwp.client.table.scan.internal.cursor;

/** Hears what a cursor meets, on the thread that polls it. */
public interface ScanListener {
  ScanListener NONE = new ScanListener() {};

  /** A query timed out or lost its connection, and the read goes on with another. */
  default void onResume() {}

  /** A tail met a change that it cannot deliver exactly, and goes on as its settings say. */
  default void onLateRows(long rows) {}

  /** A tail looked at its table, and found about that many rows ahead of it. */
  default void onPoll(long rowsAhead, boolean suspended) {}
}
