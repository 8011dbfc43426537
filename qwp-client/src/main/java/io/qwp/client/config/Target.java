package io.qwp.client.config;

/** The roles of node that a query client accepts. */
public enum Target {
  /** Every node. */
  ANY,
  /** Primary, standalone and catching-up nodes. */
  PRIMARY,
  /** Replicas only. */
  REPLICA
}
