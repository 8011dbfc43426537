package io.qwp.client.egress.internal;

import io.qwp.client.codec.ServerInfo;
import io.qwp.client.codec.internal.messages.QueryRequests;
import io.qwp.client.egress.Query;
import io.qwp.client.internal.concurrent.Deadline;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One request on one connection. Any thread may grant credit or cancel. */
final class Execution {
  private final QueryConnection connection;
  private final long requestId;
  private final boolean limitedByCredit;
  private final AtomicReference<@Nullable Deadline> drainDeadline = new AtomicReference<>();

  private Execution(QueryConnection connection, long requestId, boolean limitedByCredit) {
    this.connection = connection;
    this.requestId = requestId;
    this.limitedByCredit = limitedByCredit;
  }

  static Execution start(
      QueryConnection connection, Query query, long initialCredit, long timeoutMillis) {
    ServerInfo server = connection.serverInfo();
    long requestId = connection.nextRequestId();
    connection.send(
        QueryRequests.query(
            requestId,
            query.sql(),
            query.binds(),
            initialCredit,
            query.resetsDictionary() && server.supportsQueryFlags(),
            server.supportsQueryTimeout() ? timeoutMillis : 0));
    return new Execution(connection, requestId, initialCredit > 0);
  }

  QueryConnection connection() {
    return connection;
  }

  void grantCredit(long bytes) {
    if (limitedByCredit && bytes > 0) {
      connection.send(QueryRequests.credit(requestId, bytes));
    }
  }

  /** Asks the server to stop, once, and gives it {@code drainMillis} to do so. */
  void cancel(long drainMillis) {
    if (drainDeadline.compareAndSet(null, Deadline.afterMillis(drainMillis))) {
      connection.send(QueryRequests.cancel(requestId));
      // A server that is waiting for credit looks at its cancel flag only when some arrives.
      grantCredit(1);
    }
  }

  boolean isDrainOverdue() {
    Deadline deadline = drainDeadline.get();
    return deadline != null && deadline.isExpired();
  }
}
