package io.qwp.client.table.write.internal.link;

import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.Origin;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.TargetTable;
import io.qwp.client.table.write.internal.tables.Targets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * Owns all that a writer and its committer hold on the server: the connection for queries, and the
 * open transactions. Closing it discards every uncommitted row.
 */
public final class ServerLink implements Targets {
  /** How long a cancelled task still waits for a commit that it has claimed. */
  private static final Duration CANCELLATION_GRACE = Duration.ofSeconds(5);

  /**
   * The most requests that a background task makes in sequence. It bounds the wait for that task.
   */
  private static final int BACKGROUND_REQUESTS = 8;

  private final WriteSpec<?> spec;
  private final Server server;
  private final Connections connections;
  private final OpenTransactions transactions;

  public ServerLink(WriteSpec<?> spec, Server server, int maxOpenTransactions) {
    this.spec = spec;
    this.server = server;
    connections = new Connections(server);
    transactions = new OpenTransactions(server, connections, maxOpenTransactions);
    server.everySecond(transactions::expireIdle);
  }

  public Connections connections() {
    return connections;
  }

  public OpenTransactions transactions() {
    return transactions;
  }

  public Database database() {
    return server.database();
  }

  /** Connects once, to learn the server's limits and check that it accepts writes. */
  public void greet() {
    transactions.keepReady(retrying("connect", connections::open));
  }

  public Origin origin() {
    return retrying(
        "open the ledger of commits",
        () -> new Origin(database().id(), database().clock().startedMicros()));
  }

  @Override
  public int maxFrameBytes() {
    return connections.maxFrameBytes();
  }

  public Duration replyTimeout() {
    return server.replyTimeout();
  }

  public void sleep(long millis) {
    server.sleep(millis);
  }

  @Override
  public TargetTable resolve(WriteSpec<?> rows, String table) {
    return retrying("look up table '" + table + "'", () -> server.resolve(rows, table));
  }

  /** Checks that the log's tables still accept its rows, and returns their current schemas. */
  public List<TableSchema> checkTables(LogManifest log, WriteListener listener) {
    return server.check(log.tables(), listener, transactions::abortAll);
  }

  /** Waits until the commits so far are durable, where the server reports that. */
  public void awaitDurable() {
    connections.awaitDurable(spec.commitTimeout());
  }

  /** Repeats the work through an outage, until the commit timeout. */
  public <R> R retrying(String what, Supplier<R> work) {
    return new Retry(spec, what, server::sleep).get(work, this::prepareRetry);
  }

  @Override
  public List<Column> addColumns(WriteSpec<?> rows, String table, List<Column> columns) {
    return retrying(
        "add columns to table '" + table + "'", () -> server.addColumns(rows, table, columns));
  }

  /**
   * A failure to connect may mean that the server is at its connection limit. This subtask's own
   * open transactions could then block it for ever, so they are dropped.
   */
  public void prepareRetry(QwpException failure) {
    if (failure instanceof ConnectFailedException) {
      disconnect();
    }
    server.forgetCapabilities();
  }

  /**
   * Runs work in the background. An interrupt takes effect only after the work ends, or after a
   * grace period.
   */
  public void runUninterrupted(String what, Runnable work) {
    if (Thread.currentThread().isInterrupted()) {
      throw new QwpInterruptedException("about to " + what, new InterruptedException());
    }
    Future<?> running = server.inBackground(work);
    try {
      Futures.await(running, replyTimeout().multipliedBy(BACKGROUND_REQUESTS), what);
    } catch (QwpInterruptedException interrupt) {
      Thread.interrupted();
      try {
        Futures.await(running, CANCELLATION_GRACE, what);
      } catch (QwpException e) {
        interrupt.addSuppressed(e);
      }
      Thread.currentThread().interrupt();
      throw interrupt;
    } catch (AckTimeoutException e) {
      // The work may still be using this link, so it cannot be tried again.
      throw running.isDone() ? e : new QwpException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Rolls back the log's open transactions. The log itself can still be committed. */
  public void rollBack(LogManifest log, WriteListener listener) {
    for (int index = 0; index < log.transactions().size(); index++) {
      if (transactions.rollback(log.keyOf(index))) {
        listener.onRollback();
      }
    }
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
