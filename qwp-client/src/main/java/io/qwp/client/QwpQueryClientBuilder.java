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

  /** Sets what a string cannot hold: an SSL context, a proxy, rotating credentials. */
  public QwpQueryClientBuilder hooks(ConnectHooks hooks) {
    this.hooks = hooks;
    return this;
  }

  /**
   * Hears of connects, disconnects, failed attempts and failovers, on a thread of its own. A
   * connection that ends while idle is reported by the next query.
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

  /** Contacts nobody: the first query connects. */
  public QwpQueryClient buildUnconnected() {
    return new SessionQueryClient(newSession());
  }

  private QuerySession newSession() {
    QwpConfig built = config.build();
    return new QuerySession(built, Connector.forEgress(built, hooks), onConnection);
  }
}
