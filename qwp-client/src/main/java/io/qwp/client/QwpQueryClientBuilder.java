package io.qwp.client;

import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.internal.QuerySession;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.Connector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Configures a {@link QwpQueryClient} beyond its connect string. */
public final class QwpQueryClientBuilder {
  private final QwpConfig.Builder config;
  private ConnectHooks hooks = ConnectHooks.none();
  private @Nullable Consumer<ConnectionEvent> onConnection;

  QwpQueryClientBuilder(QwpConfig.Builder config) {
    this.config = config;
  }

  /** Sets one of {@link io.qwp.client.config.Keys}. */
  public <T> QwpQueryClientBuilder set(ConfigKey<T> key, T value) {
    config.set(key, value);
    return this;
  }

  /**
   * Sets the connection settings that are objects: an SSL context, a proxy or rotating credentials.
   */
  public QwpQueryClientBuilder hooks(ConnectHooks hooks) {
    this.hooks = hooks;
    return this;
  }

  /**
   * Sets a listener for connects, disconnects, failed attempts and failovers, which runs on a
   * thread of its own. If a connection ends while idle, the next query reports it.
   */
  public QwpQueryClientBuilder onConnection(Consumer<ConnectionEvent> listener) {
    onConnection = listener;
    return this;
  }

  /** Connects. If any {@code failover_} limit is set, a failed connect is retried within them. */
  public QwpQueryClient build() {
    QuerySession session = newSession();
    session.connect();
    return new SessionQueryClient(session);
  }

  /** Builds the client without connecting. The first query connects. */
  public QwpQueryClient buildUnconnected() {
    return new SessionQueryClient(newSession());
  }

  private QuerySession newSession() {
    QwpConfig built = config.build();
    return new QuerySession(built, Connector.forEgress(built, hooks), onConnection);
  }
}
