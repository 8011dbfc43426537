package io.qwp.client.config;

/** When a sender's rows are committed. */
public enum TransactionMode {
  /** Every flush commits. */
  OFF,
  /** An explicit flush or a close commits. A transaction too large for one commit takes several. */
  ON,
  /** Only an explicit flush commits, and never in parts. */
  STRICT
}
