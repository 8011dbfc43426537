package io.qwp.client.table.write.internal.link;

import io.qwp.client.ingress.IngressConnection;

/** Sends commit frames. Exactly-once delivery uses this hook to claim each commit first. */
public interface CommitGate {
  /** Commits the rows that the connection holds, and returns once the server acknowledges them. */
  void commit(IngressConnection connection);
}
