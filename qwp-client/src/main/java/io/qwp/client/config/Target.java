package io.qwp.client.config;

/** The values of {@code target}, which say which nodes a query client may connect to. */
public enum Target {
  /** Every node. */
  ANY,
  /** Primary, standalone and catching-up nodes. */
  PRIMARY,
  /** Replicas only. */
  REPLICA
}
