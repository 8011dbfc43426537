package io.qwp.client;

import io.qwp.client.codec.ServerInfo;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryMetrics;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.egress.internal.QuerySession;

/** A query client that owns its session. */
final class SessionQueryClient implements QwpQueryClient {
  private final QuerySession session;

  SessionQueryClient(QuerySession session) {
    this.session = session;
  }

  @Override
  public QueryResult query(Query query) {
    return session.query(query);
  }

  @Override
  public ServerInfo serverInfo() {
    return session.serverInfo();
  }

  @Override
  public boolean isConnected() {
    return session.isConnected();
  }

  @Override
  public QueryMetrics metrics() {
    return session.metrics();
  }

  @Override
  public boolean abandonQuery() {
    return session.abandonQuery();
  }

  @Override
  public void close() {
    session.close();
  }
}
