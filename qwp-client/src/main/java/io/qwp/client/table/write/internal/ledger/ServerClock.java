package io.qwp.client.table.write.internal.ledger;

/**
 * The server's time, with two values that reveal a restart.
 *
 * @param startedMicros when the server's process started
 * @param queryId increases with each query, and resets when the database restarts
 */
public record ServerClock(long micros, long startedMicros, long queryId) {
  /** If so, every connection that was open at the earlier reading is gone. */
  public boolean restartedSince(ServerClock earlier) {
    return startedMicros != earlier.startedMicros || queryId < earlier.queryId;
  }
}
