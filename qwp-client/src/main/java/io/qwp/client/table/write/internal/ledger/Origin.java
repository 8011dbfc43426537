package io.qwp.client.table.write.internal.ledger;

/**
 * The database that a writer found when it started.
 *
 * @param serverStartedMicros tells whether that server has restarted since
 */
public record Origin(String database, long serverStartedMicros) {
  /** For logs of version 1, and for writers that use no ledger. */
  public static final Origin UNKNOWN = new Origin("", 0);
}
