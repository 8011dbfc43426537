package io.qwp.client.egress;

/**
 * The outcome of a query that succeeded.
 *
 * @param rowsReturned the rows of the result; 0 for a statement
 * @param rowsAffected the server's count for a statement, or -1 where it has none. For an UPDATE of
 *     a WAL table it is not a row count
 * @param operationType QuestDB's code for the kind of statement, or {@link #RETURNED_ROWS}
 */
public record Completion(long rowsReturned, long rowsAffected, int operationType) {
  /** The operation type of every query that has a result. */
  public static final int RETURNED_ROWS = 1;
}
