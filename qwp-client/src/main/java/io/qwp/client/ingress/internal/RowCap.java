package io.qwp.client.ingress.internal;

/** What a replay does with a transaction that would reach the server's cap on uncommitted rows. */
public enum RowCap {
  /**
   * Never lets the transaction reach the cap. An open transaction is held back until it ends, a
   * rolled-back one is skipped, and a committed one fails the replay with a {@code
   * TransactionTooLargeException}.
   */
  REFUSE,

  /** Lets the server commit at the cap. For sources whose rows are all meant to be stored. */
  COMMIT_IN_PARTS,

  /** Lets the server commit at the cap, unless the source already holds the rollback. */
  COMMIT_IN_PARTS_UNLESS_ROLLED_BACK
}
