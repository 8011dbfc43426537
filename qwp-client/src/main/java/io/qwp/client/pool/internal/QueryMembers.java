package io.qwp.client.pool.internal;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.internal.QuerySession;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.Connector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the query sessions of a pool. They share one record of endpoint health. */
public final class QueryMembers implements Members<QuerySession> {
  private final QwpConfig config;
  private final Connector connector;
  private final @Nullable Consumer<ConnectionEvent> onConnection;

  public QueryMembers(
      QwpConfig config, Connector connector, @Nullable Consumer<ConnectionEvent> onConnection) {
    this.config = config;
    this.connector = connector;
    this.onConnection = onConnection;
  }

  @Override
  public QuerySession open(int slot) {
    QuerySession session = new QuerySession(config, connector, onConnection);
    session.connect();
    return session;
  }

  @Override
  public boolean isUsable(QuerySession session) {
    return session.isConnected();
  }

  @Override
  public boolean isSettled(QuerySession session) {
    return true;
  }

  @Override
  public void close(QuerySession session, int slot) {
    session.close();
  }

  QwpConfig config() {
    return config;
  }
}
