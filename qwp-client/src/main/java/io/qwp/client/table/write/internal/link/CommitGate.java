package io.qwp.client.table.write.internal.link;

import io.qwp.client.ingress.IngressConnection;

/** The one way in which a commit frame is sent. */
public interface CommitGate {
  /** Commits the rows that the connection holds, and returns once the server acknowledges them. */
  void commit(IngressConnection connection);
}
