package io.qwp.client.table.write.internal;

import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.write.WriteSpec;
import java.time.Duration;

/** What a writer and its committer share: the server, its limits and their open transactions. */
public final class ServerLink implements Targets {
  private final WriteSpec<?> spec;
  private final Server server;
  private final OpenTransactions transactions;
  private final BackgroundSends sends;
  private volatile int maxFrameBytes;
  private volatile long rowCap;

  public ServerLink(WriteSpec<?> spec, Server server, int maxOpenTransactions) {
    this.spec = spec;
    this.server = server;
    sends = new BackgroundSends(server::inBackground);
    transactions = new OpenTransactions(this, maxOpenTransactions);
    server.everySecond(transactions::expireIdle);
  }

  Server server() {
    return server;
  }

  BackgroundSends sends() {
    return sends;
  }

  OpenTransactions transactions() {
    return transactions;
  }

  /** Learns the server's limits, and that it takes writes. If it cannot, it closes the link. */
  public void greet() {
    try {
      transactions.keepReady(new Retry(spec, "connect").get(this::connect, this::makeRoom));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** As the last connection's server told. */
  @Override
  public int maxFrameBytes() {
    return maxFrameBytes;
  }

  /** The rows that a transaction can hold before the last connection's server would commit it. */
  long maxTransactionRows() {
    return Math.max(1, rowCap - 1);
  }

  Duration replyTimeout() {
    return server.replyTimeout();
  }

  /** May be called from any thread. */
  IngressConnection connect() {
    IngressConnection connection = server.connect();
    maxFrameBytes = connection.maxFrameBytes();
    rowCap = connection.maxUncommittedRows();
    return connection;
  }

  /** Resolves a table, waiting through an outage. */
  @Override
  public Target resolve(WriteSpec<?> rows, String table) {
    return new Retry(spec, "look up table '" + table + "'")
        .get(() -> server.resolve(rows, table), this::makeRoom);
  }

  /**
   * Prepares for another attempt. At the server's connection limit, what waits for a connection
   * would wait for ever behind this subtask's own open transactions.
   */
  void makeRoom(QwpException failure) {
    if (failure instanceof ConnectFailedException) {
      disconnect();
    }
    server.forgetCapabilities();
  }

  /** Drops every connection, and with them all uncommitted rows. */
  public void disconnect() {
    transactions.abortAll();
    server.closeQueries();
  }

  @Override
  public void close() {
    disconnect();
    server.close();
  }
}
