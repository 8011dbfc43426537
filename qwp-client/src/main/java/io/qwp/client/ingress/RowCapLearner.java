package io.qwp.client.ingress;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Target;
import io.qwp.client.config.TransactionMode;
import io.qwp.client.egress.internal.QuerySession;
import io.qwp.client.egress.internal.ServerParameters;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.client.transport.Connector;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens connections and looks up the server's row cap with SQL, since no released server sends it
 * in the handshake. The lookup needs a query connection, so it is done only for connections that
 * hold uncommitted rows. One thread at a time connects.
 */
final class RowCapLearner implements IngressConnector {
  private static final Logger LOG = LoggerFactory.getLogger(RowCapLearner.class);

  /**
   * How long a looked-up cap is reused by probe connections. A search for a bad row opens many in
   * quick succession.
   */
  private static final long PROBE_CACHE_MILLIS = 10_000;

  private final Connector connector;
  private final QwpConfig config;

  private OptionalLong cap = OptionalLong.empty();
  private Deadline fresh = Deadline.afterMillis(0);
  private boolean warned;

  RowCapLearner(Connector connector, QwpConfig config) {
    this.connector = connector;
    this.config = config;
  }

  @Override
  public IngressConnection connect() {
    IngressConnection connection = IngressConnection.open(connector, config);
    return config.get(Keys.TRANSACTION) == TransactionMode.OFF
        ? connection
        : withRowCap(connection, true);
  }

  @Override
  public IngressConnection connectToProbe() {
    return withRowCap(IngressConnection.open(connector, config), fresh.isExpired());
  }

  private IngressConnection withRowCap(IngressConnection connection, boolean asks) {
    if (connection.knowsRowCap()) {
      return connection;
    }
    try {
      if (asks) {
        ask(connection.endpoint());
      }
    } catch (RuntimeException e) {
      connection.abort();
      throw e;
    }
    cap.ifPresent(connection::learnRowCap);
    return connection;
  }

  /** Looks up the row cap. If that fails, the previous value is kept. */
  private void ask(Endpoint endpoint) {
    QwpConfig once =
        config.toBuilder()
            .set(Keys.FAILOVER, false)
            .set(Keys.TARGET, Target.ANY)
            .set(Keys.QUERY_TIMEOUT_MS, config.get(Keys.CONNECT_TIMEOUT))
            .build();
    try (QuerySession queries =
        new QuerySession(once, connector.forQueriesTo(endpoint, once), null)) {
      cap = ServerParameters.read(queries::query).rowCap();
      if (cap.isEmpty()) {
        warn(endpoint, "SHOW PARAMETERS does not list it");
      }
    } catch (QwpInterruptedException e) {
      throw e;
    } catch (QwpException e) {
      warn(endpoint, e.getMessage());
    }
    fresh = Deadline.afterMillis(PROBE_CACHE_MILLIS);
  }

  private void warn(Endpoint endpoint, String why) {
    if (!warned) {
      warned = true;
      LOG.warn(
          "Cannot read qwp.max.uncommitted.rows of {} ({}). If it is below the default, set"
              + " max_uncommitted_rows to it, or the server may commit part of a transaction",
          endpoint,
          why);
    }
  }
}
