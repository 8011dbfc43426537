package io.qwp.client.table.write.internal.ledger;

/**
 * The server's time, with two values that show a restart.
 *
 * @param startedMicros when the server's process started
 * @param queryId rises with each query, and starts over with the database
 */
public record ServerClock(long micros, long startedMicros, long queryId) {
  /** If so, every connection that was open at the earlier reading is gone. */
  public boolean restartedSince(ServerClock earlier) {
    return startedMicros != earlier.startedMicros || queryId < earlier.queryId;
  }
}
