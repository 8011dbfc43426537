package io.qwp.client.egress.internal;

import io.qwp.client.codec.ServerInfo;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryMetrics;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.Connector;
import io.qwp.client.transport.internal.ConnectionReporter;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state behind a query client, pooled or not: a connection that is replaced when lost, and at
 * most one running query.
 */
public final class QuerySession implements AutoCloseable {
  private final QwpConfig config;
  private final ConnectionReporter reporter;
  private final ConnectionSlot slot;
  private final AtomicReference<@Nullable QueryRun> latestRun = new AtomicReference<>();

  /** Opens nothing. Sessions that share a connector share what it knows of the endpoints. */
  public QuerySession(
      QwpConfig config, Connector connector, @Nullable Consumer<ConnectionEvent> onConnection) {
    this.config = config;
    this.reporter = new ConnectionReporter(config, onConnection);
    this.slot = new ConnectionSlot(config, connector, reporter);
  }

  /** Connects ahead of the first query. It retries only if a {@code failover_} limit is set. */
  public void connect() {
    Backoff.forFailover(config)
        .retry(
            slot::connect,
            e -> e instanceof ConnectFailedException && e.isRetryable() && retriesFirstConnect());
  }

  /** Sends a query, once the server has ended the one before. */
  public QueryResult query(Query query) {
    if (!query.isForDescribing()) {
      Placeholders.checkBound(query.sql(), query.binds().count());
    }
    if (slot.isClosed()) {
      throw QueryException.clientClosed();
    }
    QueryRun previous = latestRun.get();
    if (previous != null && previous.hasEnded()) {
      previous.drain();
    } else if (previous != null) {
      throw busy();
    }
    QueryRun run = new QueryRun(query, config, slot);
    if (!latestRun.compareAndSet(previous, run)) {
      throw busy();
    }
    run.start();
    return new RunningResult(run);
  }

  /** The greeting of the latest connection, whether or not that is still open. */
  public ServerInfo serverInfo() {
    QueryConnection connection = slot.latest();
    if (connection == null) {
      throw new IllegalStateException("the client has not connected yet; run a query first");
    }
    return connection.serverInfo();
  }

  public boolean isConnected() {
    QueryConnection connection = slot.latest();
    return connection != null && connection.isOpen();
  }

  public QueryMetrics metrics() {
    return new QueryMetrics(isConnected(), reporter.reconnects(), reporter.counts());
  }

  /** Cancels and drains any unfinished query, and returns whether the connection survived. */
  public boolean abandonQuery() {
    QueryRun run = latestRun.get();
    if (run != null) {
      run.abandon();
      run.drain();
    }
    return isConnected();
  }

  @Override
  public void close() {
    QueryConnection connection = slot.close();
    if (connection == null) {
      return;
    }
    QueryRun run = latestRun.get();
    if (run != null && run.isOnServer()) {
      // A streaming server would not read a close frame.
      connection.abort();
    } else {
      connection.close();
    }
  }

  private boolean retriesFirstConnect() {
    return config.get(Keys.FAILOVER)
        && Stream.of(
                Keys.FAILOVER_MAX_ATTEMPTS,
                Keys.FAILOVER_MAX_DURATION_MS,
                Keys.FAILOVER_BACKOFF_INITIAL_MS,
                Keys.FAILOVER_BACKOFF_MAX_MS)
            .anyMatch(config::isSet);
  }

  private static IllegalStateException busy() {
    return new IllegalStateException(
        "a query client runs one query at a time; read the earlier result to its end or close it,"
            + " or use a second client");
  }
}
