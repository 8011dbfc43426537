package io.qwp.server.engine;

/** A live view of what a server has seen since it started. Safe to read from any thread. */
public interface ServerStats {
  /** Returns the rows of a table that all connections together hold uncommitted. */
  long uncommittedRows(String table);

  /** Returns the number of WAL transactions with rows that QWP writers committed to a table. */
  long commits(String table);

  /** Returns the number of rollback frames received, obeyed or not. */
  long rollbackFrames();

  /** Returns the number of ingress frames and datagrams that were rejected. */
  long rejections();

  /** Returns the number of WebSocket PINGs received. */
  long pings();

  /** Returns the number of ingress connections open now. */
  long ingressConnections();

  /** Returns the number of egress connections open now. */
  long egressConnections();

  /** Returns the number of TCP connections accepted, of every kind. */
  long acceptedConnections();

  /** Returns the number of statements received over QWP. */
  long queries();

  /** Returns the number of results that are streaming or paused now. */
  long activeQueries();
}
