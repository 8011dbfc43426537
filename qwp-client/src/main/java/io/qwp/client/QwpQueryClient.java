package io.qwp.client;

import io.qwp.client.codec.ServerInfo;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.Completion;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryMetrics;
import io.qwp.client.egress.QueryResult;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL on one connection, one query at a time.
 *
 * <pre>{@code
 * try (QwpQueryClient client = QwpQueryClient.fromConfig("ws::addr=localhost:9000;");
 *     QueryResult result = client.query("select ts, price from trades where sym = $1", "ETH-USD")) {
 *   for (Row row : result) {
 *     System.out.println(row.getInstant("ts") + " " + row.getDouble("price"));
 *   }
 * }
 * }</pre>
 *
 * <p>If the connection is lost, the next query opens a new one. Any thread may call {@link
 * #close()}, which ends a read that another thread is blocked in.
 */
public interface QwpQueryClient extends AutoCloseable {
  /** Connects with a connect string, such as {@code ws::addr=localhost:9000;}. */
  static QwpQueryClient fromConfig(String connectString) {
    return builder(connectString).build();
  }

  /** Connects with a parsed connect string. */
  static QwpQueryClient fromConfig(QwpConfig config) {
    return builder(config).build();
  }

  /** Connects with the connect string in {@code QDB_CLIENT_CONF}. */
  static QwpQueryClient fromEnv() {
    return fromConfig(QwpConfig.fromEnv());
  }

  /** Starts from a connect string; the builder's settings win over it. */
  static QwpQueryClientBuilder builder(String connectString) {
    return new QwpQueryClientBuilder(QwpConfig.builder(connectString));
  }

  /** Starts from a parsed connect string; the builder's settings win over it. */
  static QwpQueryClientBuilder builder(QwpConfig config) {
    return new QwpQueryClientBuilder(config.toBuilder());
  }

  /**
   * Sends a query and returns without waiting for the answer. The server's refusal is thrown when
   * the result is read.
   *
   * @throws IllegalStateException if an earlier result is neither read to its end nor closed
   */
  QueryResult query(Query query);

  /** Sends a query with the values of {@code $1}, {@code $2} and so on. */
  default QueryResult query(String sql, @Nullable Object @Nullable ... binds) {
    return query(Query.of(sql, binds));
  }

  /**
   * Runs a statement and waits for its end. It is not run again after a lost connection, unless it
   * has a {@linkplain Query#withRestartListener restart listener}.
   *
   * @throws QueryException if the server refuses it, or its outcome is unknown
   */
  default Completion execute(Query statement) {
    try (QueryResult result = query(statement.asStatement())) {
      return result.completion();
    }
  }

  /** Runs a statement with the values of {@code $1}, {@code $2} and so on. */
  default Completion execute(String sql, @Nullable Object @Nullable ... binds) {
    return execute(Query.of(sql, binds));
  }

  /**
   * What the server of the latest connection said about itself. It does no I/O.
   *
   * @throws IllegalStateException if the client has never connected
   */
  ServerInfo serverInfo();

  /** Whether a connection is open now. It never blocks. */
  boolean isConnected();

  /** Returns a snapshot of the client's metrics. Any thread may call it, and it never blocks. */
  QueryMetrics metrics();

  /**
   * Closes any unfinished result, and waits until the server has ended its query or {@code
   * query_close_timeout_ms} has passed.
   *
   * @return whether the connection is still open
   */
  boolean abandonQuery();

  /** Ends the connection and fails any unfinished result. Batches already read stay valid. */
  @Override
  void close();
}
