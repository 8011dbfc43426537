package io.qwp.client.egress.internal;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.QueryException;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.transport.Connector;
import io.qwp.client.transport.internal.ConnectionReporter;
import org.jspecify.annotations.Nullable;

/**
 * Holds a session's latest connection, and replaces it once it has ended. One thread at a time
 * connects; any thread may close, which also ends that attempt.
 */
final class ConnectionSlot {
  private final QwpConfig config;
  private final Connector connector;
  private final ConnectionReporter reporter;

  private volatile @Nullable QueryConnection latest;
  private volatile boolean closed;
  private @Nullable Thread connecting;

  ConnectionSlot(QwpConfig config, Connector connector, ConnectionReporter reporter) {
    this.config = config;
    this.connector = connector;
    this.reporter = reporter;
  }

  @Nullable QueryConnection latest() {
    return latest;
  }

  boolean isClosed() {
    return closed;
  }

  /** Returns the open connection, or tries each endpoint once for a new one. */
  QueryConnection connect() {
    QueryConnection connection = latest;
    if (connection != null && connection.isOpen()) {
      return connection;
    }
    if (connection != null) {
      abort(null);
    }
    beginConnecting();
    try {
      connection = QueryConnection.open(connector, config);
      latest = connection;
    } catch (ConnectFailedException e) {
      reporter.attemptFailed(e);
      throw e;
    } catch (QwpInterruptedException e) {
      throw closed ? QueryException.clientClosed() : e;
    } finally {
      endConnecting();
    }
    if (closed) {
      connection.abort();
      throw QueryException.clientClosed();
    }
    reporter.connected(connection.endpoint());
    return connection;
  }

  /** Aborts the latest connection. The cause is null if it ended while idle. */
  void abort(@Nullable QwpException cause) {
    QueryConnection connection = latest;
    if (connection != null) {
      connection.abort();
      reporter.disconnected(cause);
    }
  }

  /** Refuses further connects, ends one in progress, and returns the connection to be ended. */
  synchronized @Nullable QueryConnection close() {
    closed = true;
    reporter.close();
    if (connecting != null) {
      connecting.interrupt();
    }
    return latest;
  }

  private synchronized void beginConnecting() {
    if (closed) {
      throw QueryException.clientClosed();
    }
    connecting = Thread.currentThread();
  }

  private synchronized void endConnecting() {
    connecting = null;
    if (closed) {
      // The interrupt came from close(), and must not reach the caller's own code.
      Thread.interrupted();
    }
  }
}
