package io.qwp.client.table.write.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.schema.Tables;
import io.qwp.client.table.write.WriteSpec;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * All connections of one writer and its committer. They call it from one thread; its own threads
 * connect, ping, and close what has lain idle, since a server has few connections to give.
 */
public final class ServerLink implements AutoCloseable {
  private static final long REPLY_TIMEOUT_MILLIS = 60_000;
  private static final long SWEEP_MILLIS = 1000;

  private final WriteSpec<?> spec;
  private final QwpConfig config;
  private final Connector connector;
  private final Connector durableConnector;
  private final Set<IngressConnection> connections = ConcurrentHashMap.newKeySet();
  private final IdlePool<QwpQueryClient> idleQueries = new IdlePool<>(1, QwpQueryClient::close);
  private final OpenTransactions transactions;
  private final ScheduledExecutorService housekeeper =
      Executors.newSingleThreadScheduledExecutor(task -> daemon(task, "qwp-write-keepalive"));
  private final Future<?> sweeps;

  private volatile boolean askForDurableAcks;
  private volatile int maxFrameBytes;
  private volatile long rowCap;

  /** Opens nothing yet. */
  public ServerLink(WriteSpec<?> spec, int maxOpenTransactions) {
    this.spec = spec;
    config = withTimeouts(spec);
    connector = Connector.forIngress(config, ConnectHooks.none());
    durableConnector =
        Connector.forIngress(config.with(Keys.REQUEST_DURABLE_ACK, true), ConnectHooks.none());
    askForDurableAcks = !config.isSet(Keys.REQUEST_DURABLE_ACK);
    transactions = new OpenTransactions(this, maxOpenTransactions);
    long pingMillis = config.get(Keys.KEEPALIVE_INTERVAL_MILLIS);
    long period = pingMillis > 0 ? Math.min(pingMillis, SWEEP_MILLIS) : SWEEP_MILLIS;
    sweeps = housekeeper.scheduleWithFixedDelay(this::sweep, period, period, TimeUnit.MILLISECONDS);
  }

  /** No single wait may outlast the commit timeout. */
  private static QwpConfig withTimeouts(WriteSpec<?> spec) {
    QwpConfig given = spec.connection();
    QwpConfig.Builder config = given.toBuilder();
    long limit = Math.min(REPLY_TIMEOUT_MILLIS, spec.commitTimeout().toMillis());
    for (ConfigKey<Long> key :
        List.of(Keys.ACK_TIMEOUT_MS, Keys.SEND_TIMEOUT_MS, Keys.QUERY_TIMEOUT_MS)) {
      if (!given.isSet(key)) {
        config.set(key, limit);
      }
    }
    if (!given.isSet(Keys.CONNECT_TIMEOUT)) {
      // A connect that hangs at the server's limit must leave time to make room and try again.
      long third = Math.max(1, spec.commitTimeout().toMillis() / 3);
      config.set(Keys.CONNECT_TIMEOUT, Math.min(given.get(Keys.CONNECT_TIMEOUT), third));
    }
    return config
        .set(Keys.TARGET, io.qwp.client.config.Target.PRIMARY)
        .set(Keys.FAILOVER, false)
        .build();
  }

  static Thread daemon(Runnable task, String name) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  OpenTransactions transactions() {
    return transactions;
  }

  /** Learns the server's limits, and that it takes writes, waiting through an outage. */
  public void greet() {
    transactions.keepReady(new Retry(spec, "connect").get(this::connect, this::makeRoom));
  }

  /** As the last connection's server told. */
  int maxFrameBytes() {
    return maxFrameBytes;
  }

  /** The rows that a transaction can hold before the last connection's server would commit it. */
  long maxTransactionRows() {
    return Math.max(1, rowCap - 1);
  }

  Duration replyTimeout() {
    return Duration.ofMillis(config.get(Keys.ACK_TIMEOUT_MS));
  }

  /** Connects from any thread, with durable acknowledgements if the server grants them. */
  IngressConnection connect() {
    IngressConnection connection = open();
    connections.add(connection);
    maxFrameBytes = connection.maxFrameBytes();
    rowCap = connection.maxUncommittedRows();
    return connection;
  }

  private IngressConnection open() {
    if (askForDurableAcks) {
      try {
        return IngressConnection.open(durableConnector, config);
      } catch (ConnectFailedException e) {
        if (e.attempts().stream()
            .noneMatch(a -> a.reason() == ConnectFailedException.Reason.DURABLE_ACK_UNAVAILABLE)) {
          throw e;
        }
        askForDurableAcks = false;
      }
    }
    return IngressConnection.open(connector, config);
  }

  /** Resolves a table, waiting through an outage. */
  Target resolve(WriteSpec<?> rows, String table) {
    TableResolver resolver = new TableResolver(rows);
    return new Retry(spec, "look up table '" + table + "'")
        .get(() -> query(tables -> resolver.resolve(tables, table)), this::makeRoom);
  }

  <R> R query(Function<Tables, R> work) {
    QwpQueryClient idle = idleQueries.take();
    QwpQueryClient client = idle != null ? idle : QwpQueryClient.fromConfig(config);
    try {
      R result = work.apply(new Tables(client));
      idleQueries.put(client);
      return result;
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  void closeQueries() {
    idleQueries.clear();
  }

  /**
   * Prepares for another attempt. At the server's connection limit, what waits for a connection
   * would wait for ever behind this subtask's own open transactions.
   */
  void makeRoom(QwpException failure) {
    if (failure instanceof ConnectFailedException) {
      disconnect();
    }
    expectAnotherServer();
  }

  /** After a lost connection, the next one may reach a server that grants more. */
  void expectAnotherServer() {
    askForDurableAcks = !config.isSet(Keys.REQUEST_DURABLE_ACK);
  }

  /** Drops every connection, and with them all uncommitted rows. */
  public void disconnect() {
    transactions.abortAll();
    closeQueries();
  }

  @Override
  public void close() {
    sweeps.cancel(false);
    housekeeper.shutdownNow();
    disconnect();
    connections.forEach(IngressConnection::abort);
  }

  private void sweep() {
    idleQueries.expire();
    transactions.expireIdle();
    for (IngressConnection connection : connections) {
      try {
        connection.checkOpen();
        connection.keepAlive();
      } catch (QwpException e) {
        // Its owner meets the failure at the next use.
        connection.abort();
        connections.remove(connection);
      }
    }
  }
}
