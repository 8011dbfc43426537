package io.qwp.client;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.PoolException;
import io.qwp.client.pool.internal.LateFailures;
import io.qwp.client.pool.internal.SessionPools;
import io.qwp.client.types.UndeliveredRow;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lends senders and query clients to many threads. Each lease has a connection to itself until it
 * is closed.
 *
 * <pre>{@code
 * try (QwpClient db = QwpClient.fromConfig("ws::addr=localhost:9000;")) {
 *   try (QwpSender sender = db.borrowSender()) {
 *     sender.table("trades").symbol("sym", "ETH-USD").doubleColumn("price", 2615.54).atNow();
 *   }
 *   try (QwpQueryClient queries = db.borrowQuery()) {
 *     queries.query("select * from trades").forEachRow(System.out::println);
 *   }
 * }
 * }</pre>
 */
public final class QwpClient implements AutoCloseable {
  private final SessionPools pools;
  private final LateFailures late;
  private final AtomicBoolean closed = new AtomicBoolean();

  QwpClient(SessionPools pools, LateFailures late) {
    this.late = late;
    this.pools = pools;
  }

  /** Builds a client and {@linkplain #connect() connects} it. */
  public static QwpClient fromConfig(String connectString) {
    return fromConfig(QwpConfig.parse(connectString));
  }

  /** Builds a client and {@linkplain #connect() connects} it. */
  public static QwpClient fromConfig(QwpConfig config) {
    QwpClient client = builder(config).build();
    try {
      client.connect();
    } catch (RuntimeException e) {
      try (client) {
        throw e;
      }
    }
    return client;
  }

  /** Builds a client from the connect string in {@code QDB_CLIENT_CONF}, and connects it. */
  public static QwpClient fromEnv() {
    return fromConfig(QwpConfig.fromEnv());
  }

  /** Starts from a connect string; the builder's settings win over it. */
  public static QwpClientBuilder builder(String connectString) {
    return new QwpClientBuilder(QwpConfig.builder(connectString), QwpConfig.builder(connectString));
  }

  /** Starts from a parsed connect string; the builder's settings win over it. */
  public static QwpClientBuilder builder(QwpConfig config) {
    return builder(config, config);
  }

  /**
   * Starts from separate connect strings for senders and query clients, which may name different
   * servers and credentials.
   */
  public static QwpClientBuilder builder(QwpConfig forSenders, QwpConfig forQueries) {
    return new QwpClientBuilder(forSenders.toBuilder(), forQueries.toBuilder());
  }

  /**
   * Opens {@code sender_pool_min} and {@code query_pool_min} connections. If it fails, those that
   * opened are kept, and it can be called again.
   */
  public void connect() {
    pools.connect();
  }

  /**
   * Lends a sender. Closing it flushes as any sender's close does, waits up to {@code
   * ack_timeout_ms} for the server, and keeps the connection for the next borrower.
   *
   * <p>A rejection is thrown to the borrower whose rows were refused, and to nobody else. During an
   * outage a lease closes with its rows queued; see {@link #takeUndeliveredRows()}.
   *
   * @throws PoolException if none is free within {@code acquire_timeout_ms}, or the client is
   *     closed
   * @throws ConnectFailedException if a new connection is needed and cannot be made
   */
  public QwpSender borrowSender() {
    return new LeasedSender(pools.borrowSender());
  }

  /**
   * Lends a query client. Closing it cancels any unfinished query, and keeps the connection for the
   * next borrower.
   *
   * @throws PoolException if none is free within {@code acquire_timeout_ms}, or the client is
   *     closed
   * @throws ConnectFailedException if a new connection is needed and cannot be made
   */
  public QwpQueryClient borrowQuery() {
    return new LeasedQueryClient(pools.borrowQuery());
  }

  /**
   * Returns and forgets the rows that failed after their leases had ended, such as rows that were
   * queued during an outage and then rejected. They are also reported to the error listener. The
   * newest million are kept. With {@code sf_dir}, such rows are on the disk instead.
   */
  public List<UndeliveredRow> takeUndeliveredRows() {
    return late.take();
  }

  /**
   * Fails waiting borrowers, ends every query, and closes the idle senders, throwing if their rows
   * could not be delivered. Without an error listener it also throws for rows that {@link
   * #takeUndeliveredRows()} has not collected. A borrowed sender is given a few seconds to return;
   * after that it keeps working, and closes when it is returned.
   */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      late.closing(pools::close);
    }
  }
}
