package io.qwp.client;

import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.ingress.ProgressEvent;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.client.pool.internal.LateFailures;
import io.qwp.client.pool.internal.QueryMembers;
import io.qwp.client.pool.internal.SenderMembers;
import io.qwp.client.pool.internal.SessionPools;
import io.qwp.client.sender.internal.journal.OrphanDrainer;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.Connector;
import io.qwp.client.types.UndeliveredRow;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Configures a {@link QwpClient} beyond its connect string. The listeners are those of {@link
 * QwpSenderBuilder}; every sender of the pool calls them, so they must be thread-safe.
 */
public final class QwpClientBuilder {
  /**
   * The keys that identify the cluster and the user. Senders and query clients from one connect
   * string must share them.
   */
  private static final Set<ConfigKey<?>> CLUSTER_KEYS =
      Set.of(
          Keys.ADDR,
          Keys.USERNAME,
          Keys.PASSWORD,
          Keys.TOKEN,
          Keys.SESSION_LOGIN,
          Keys.SERVICE_ACCOUNT,
          Keys.TLS_VERIFY,
          Keys.TLS_ROOTS,
          Keys.TLS_ROOTS_PASSWORD);

  private final QwpConfig.Builder senderConfig;
  private final QwpConfig.Builder queryConfig;
  private final SenderFactory listeners = new SenderFactory();
  private ConnectHooks senderHooks = ConnectHooks.none();
  private ConnectHooks queryHooks = ConnectHooks.none();
  private @Nullable Consumer<ConnectionEvent> onQueryConnection;

  QwpClientBuilder(QwpConfig.Builder senderConfig, QwpConfig.Builder queryConfig) {
    this.senderConfig = senderConfig;
    this.queryConfig = queryConfig;
  }

  /** Sets one of {@link Keys} for both senders and query clients. */
  public <T> QwpClientBuilder set(ConfigKey<T> key, T value) {
    senderConfig.set(key, value);
    queryConfig.set(key, value);
    return this;
  }

  /** Sets a key, such as a timeout, for senders alone. */
  public <T> QwpClientBuilder setForSenders(ConfigKey<T> key, T value) {
    senderConfig.set(checkOneSided(key), value);
    return this;
  }

  /** Sets a key, such as a timeout, for query clients alone. */
  public <T> QwpClientBuilder setForQueries(ConfigKey<T> key, T value) {
    queryConfig.set(checkOneSided(key), value);
    return this;
  }

  /**
   * Sets the connection settings that are objects: an SSL context, a proxy or rotating credentials.
   */
  public QwpClientBuilder hooks(ConnectHooks hooks) {
    return hooks(hooks, hooks);
  }

  /** Sets separate hooks for the senders and the query clients. */
  public QwpClientBuilder hooks(ConnectHooks forSenders, ConnectHooks forQueries) {
    senderHooks = forSenders;
    queryHooks = forQueries;
    return this;
  }

  /** See {@link QwpSenderBuilder#onProgress}. Each sender counts its own sequences. */
  public QwpClientBuilder onProgress(Consumer<ProgressEvent> listener) {
    listeners.onProgress = listener;
    return this;
  }

  /** See {@link QwpSenderBuilder#onConnection}. */
  public QwpClientBuilder onConnection(Consumer<ConnectionEvent> listener) {
    listeners.onConnection = listener;
    return this;
  }

  /** See {@link QwpQueryClientBuilder#onConnection}. Every query client of the pool calls it. */
  public QwpClientBuilder onQueryConnection(Consumer<ConnectionEvent> listener) {
    onQueryConnection = listener;
    return this;
  }

  /** See {@link QwpSenderBuilder#onError}. */
  public QwpClientBuilder onError(Consumer<ErrorEvent> listener) {
    listeners.onError = listener;
    return this;
  }

  /**
   * See {@link QwpSenderBuilder#onRejectedRow}. Refused rows then go here, and fail no borrower.
   * Those of a journal that no sender holds are still set aside in files.
   */
  public QwpClientBuilder onRejectedRow(Consumer<UndeliveredRow> handler) {
    listeners.onRejectedRow = handler;
    return this;
  }

  /** Sets a listener for the background delivery of journals that no sender holds. */
  public QwpClientBuilder onOrphan(Consumer<OrphanEvent> listener) {
    listeners.onOrphan = listener;
    return this;
  }

  /**
   * Validates the settings, without connecting. {@link QwpClient#connect()} or the first borrower
   * connects.
   */
  public QwpClient build() {
    QwpConfig ingress = senderConfig.build();
    QwpConfig egress = queryConfig.build();
    Connector writes = Connector.forIngress(ingress, senderHooks);
    Connector reads = Connector.forEgress(egress, queryHooks);
    SenderFactory factory = listeners.copy();
    LateFailures late = new LateFailures(factory.onError != null);
    factory.onLateFailure = late::add;
    SenderMembers senders =
        new SenderMembers(
            ingress,
            config -> factory.open(config, writes),
            () -> OrphanDrainer.forPool(ingress, writes, factory.drainerEvents(ingress)));
    return new QwpClient(
        new SessionPools(senders, new QueryMembers(egress, reads, onQueryConnection)), late);
  }

  private static <T> ConfigKey<T> checkOneSided(ConfigKey<T> key) {
    if (CLUSTER_KEYS.contains(key)) {
      throw new QwpConfigException(
          key
              + " belongs to the cluster; set it for both sides, or give each side a string of its own");
    }
    return key;
  }
}
