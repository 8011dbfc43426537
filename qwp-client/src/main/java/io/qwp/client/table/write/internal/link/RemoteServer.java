package io.qwp.client.table.write.internal.link;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.DurableAck;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.internal.ServerParameters;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.internal.concurrent.Daemons;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.ledger.SqlDatabase;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.ColumnAdder;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import io.qwp.client.table.write.internal.tables.TableGuard;
import io.qwp.client.table.write.internal.tables.TableResolver;
import io.qwp.client.table.write.internal.tables.TargetTable;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A real QuestDB server: the primary among the connect string's addresses. */
public final class RemoteServer implements Server {
  private static final long REPLY_TIMEOUT_MILLIS = 60_000;
  private static final long SECOND_MILLIS = 1000;

  private final QwpConfig config;
  private final QwpConfig durableConfig;
  private final Connector connector;
  private final Connector durableConnector;
  private final TableGuard guard;
  private final Database database = new SqlDatabase(this::query);
  private final Set<IngressConnection> connections = ConcurrentHashMap.newKeySet();
  private final IdlePool<QwpQueryClient> idleQueries = new IdlePool<>(1, QwpQueryClient::close);
  private final ExecutorService background =
      Executors.newCachedThreadPool(task -> Daemons.newThread("qwp-write-background", task));
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> Daemons.newThread("qwp-write-keepalive", task));
  private volatile boolean askForDurableAcks;
  private volatile @Nullable RowCap rowCap;

  private record RowCap(ServerClock at, OptionalLong rows) {}

  /** Opens nothing yet. */
  public RemoteServer(WriteSpec<?> spec) {
    config = withTimeouts(spec.connection(), spec.commitTimeout().toMillis());
    guard = new TableGuard(spec, this::sleep);
    durableConfig = config.with(Keys.DURABLE_ACK, DurableAck.LOCAL);
    connector = Connector.forIngress(config, ConnectHooks.none());
    durableConnector = Connector.forIngress(durableConfig, ConnectHooks.none());
    forgetCapabilities();
    everySecond(() -> idleQueries.expire(0));
    long pingMillis = config.get(Keys.KEEPALIVE_INTERVAL_MILLIS);
    repeat(this::keepAlive, pingMillis > 0 ? Math.min(pingMillis, SECOND_MILLIS) : SECOND_MILLIS);
  }

  /** No single wait may outlast the commit timeout. */
  private static QwpConfig withTimeouts(QwpConfig given, long commitTimeoutMillis) {
    QwpConfig.Builder config = given.toBuilder();
    for (ConfigKey<Long> key :
        List.of(Keys.ACK_TIMEOUT_MS, Keys.SEND_TIMEOUT_MS, Keys.QUERY_TIMEOUT_MS)) {
      if (!given.isSet(key)) {
        config.set(key, Math.min(REPLY_TIMEOUT_MILLIS, commitTimeoutMillis));
      }
    }
    if (!given.isSet(Keys.CONNECT_TIMEOUT)) {
      config.set(
          Keys.CONNECT_TIMEOUT, Math.min(given.get(Keys.CONNECT_TIMEOUT), commitTimeoutMillis));
    }
    return config
        .set(Keys.TARGET, io.qwp.client.config.Target.PRIMARY)
        .set(Keys.FAILOVER, false)
        .build();
  }

  @Override
  public IngressConnection connect() {
    IngressConnection connection = open();
    connections.add(connection);
    try {
      learnRowCap(connection);
    } catch (RuntimeException e) {
      connection.abort();
      throw e;
    }
    return connection;
  }

  /**
   * Released servers commit automatically at their row cap, but do not report it in the handshake.
   * A restart can lower the cap, so each new connection checks for a restart.
   */
  private void learnRowCap(IngressConnection connection) {
    if (!connection.knowsRowCap()) {
      ServerClock now = database.clock();
      RowCap known = rowCap;
      if (known == null || now.restartedSince(known.at)) {
        known =
            new RowCap(
                now,
                query(SqlDatabase::parameters)
                    .map(ServerParameters::rowCap)
                    .orElse(OptionalLong.empty()));
        rowCap = known;
      }
      known.rows.ifPresent(connection::learnRowCap);
    }
  }

  /**
   * Asks for local durable acknowledgements if the server grants them, unless the user has set the
   * key.
   */
  private IngressConnection open() {
    if (askForDurableAcks) {
      try {
        return IngressConnection.open(durableConnector, durableConfig);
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

  @Override
  public void forgetCapabilities() {
    rowCap = null;
    askForDurableAcks = !config.isSet(Keys.REQUEST_DURABLE_ACK);
  }

  @Override
  public Future<?> inBackground(Runnable task) {
    return background.submit(task);
  }

  @Override
  public void everySecond(Runnable task) {
    repeat(task, SECOND_MILLIS);
  }

  @Override
  public void sleep(long millis) {
    Backoff.sleep(millis, "waiting to try again");
  }

  @Override
  public Duration replyTimeout() {
    return Duration.ofMillis(config.get(Keys.ACK_TIMEOUT_MS));
  }

  @Override
  public TargetTable resolve(WriteSpec<?> spec, String table) {
    TargetTable target =
        query(client -> new TableResolver(spec).resolve(new Tables(client), table));
    guard.remember(target.table());
    return target;
  }

  @Override
  public List<Column> addColumns(WriteSpec<?> spec, String table, List<Column> columns) {
    return query(client -> ColumnAdder.add(new Tables(client), spec, table, columns));
  }

  @Override
  public List<TableSchema> check(
      List<LoggedTable> logged, WriteListener listener, Runnable onReplaced) {
    return query(client -> guard.check(new Tables(client), logged, listener, onReplaced));
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public void closeQueries() {
    idleQueries.clear();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    background.shutdownNow();
    closeQueries();
    connections.forEach(IngressConnection::abort);
  }

  <R> R query(Function<QwpQueryClient, R> work) {
    QwpQueryClient idle = idleQueries.take();
    QwpQueryClient client = idle != null ? idle : QwpQueryClient.fromConfig(config);
    try {
      R result = work.apply(client);
      idleQueries.put(client);
      if (background.isShutdown()) {
        // A background task may have opened this connection after close().
        closeQueries();
      }
      return result;
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The tasks throw nothing, and end with the timer.
  private void repeat(Runnable task, long millis) {
    timer.scheduleWithFixedDelay(task, millis, millis, TimeUnit.MILLISECONDS);
  }

  private void keepAlive() {
    for (IngressConnection connection : List.copyOf(connections)) {
      try {
        connection.checkOpen();
        connection.keepAlive();
      } catch (QwpException e) {
        // The connection's owner sees the failure at its next use.
        connection.abort();
        connections.remove(connection);
      }
    }
  }
}
