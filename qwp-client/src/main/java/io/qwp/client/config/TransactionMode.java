package io.qwp.client.config;

/** When a sender's rows are committed. */
public enum TransactionMode {
  /** Every flush commits, automatic ones included. */
  OFF,
  /**
   * Only an explicit flush or a close commits. A transaction that is too large for one commit is
   * committed in parts.
   */
  ON,
  /**
   * Only an explicit flush commits. A transaction is never committed in parts, and a close discards
   * it.
   */
  STRICT
}
