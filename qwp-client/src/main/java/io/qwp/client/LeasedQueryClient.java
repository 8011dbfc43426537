package io.qwp.client;

import io.qwp.client.codec.ServerInfo;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryMetrics;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.egress.internal.QuerySession;
import io.qwp.client.error.PoolException;
import io.qwp.client.pool.internal.Lease;
import java.util.function.Function;

/** A query client over a borrowed session. Once closed, it never touches that session again. */
final class LeasedQueryClient implements QwpQueryClient {
  private final Lease<QuerySession> lease;
  private int callsInProgress;
  private boolean returned;

  LeasedQueryClient(Lease<QuerySession> lease) {
    this.lease = lease;
  }

  @Override
  public QueryResult query(Query query) {
    return call(session -> session.query(query));
  }

  @Override
  public synchronized ServerInfo serverInfo() {
    checkBorrowed();
    return lease.session().serverInfo();
  }

  @Override
  public synchronized boolean isConnected() {
    return !returned && lease.session().isConnected();
  }

  @Override
  public synchronized QueryMetrics metrics() {
    checkBorrowed();
    return lease.session().metrics();
  }

  @Override
  public boolean abandonQuery() {
    return call(QuerySession::abandonQuery);
  }

  @Override
  public void close() {
    boolean inUse;
    synchronized (this) {
      returned = true;
      inUse = callsInProgress > 0;
    }
    if (inUse) {
      lease.discard();
    } else {
      lease.giveBack();
    }
  }

  private <T> T call(Function<QuerySession, T> action) {
    synchronized (this) {
      checkBorrowed();
      callsInProgress++;
    }
    try {
      return action.apply(lease.session());
    } finally {
      synchronized (this) {
        callsInProgress--;
      }
    }
  }

  private void checkBorrowed() {
    if (returned) {
      throw new PoolException(
          PoolException.Reason.CLOSED, "this query client is closed; borrow another from the pool");
    }
  }
}
