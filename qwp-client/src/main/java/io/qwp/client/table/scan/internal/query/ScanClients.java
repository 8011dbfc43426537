package io.qwp.client.table.scan.internal.query;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import java.time.Duration;

/** Creates query clients that are configured for scans. */
public final class ScanClients {
  private static final long DEFAULT_TIMEOUT_MILLIS = Duration.ofMinutes(5).toMillis();

  private ScanClients() {}

  /**
   * Creates a client that connects on its first query, so that closing it can abort the connection
   * attempt too. Its queries have a timeout, because a server that stops responding would otherwise
   * block the read forever.
   */
  public static QwpQueryClient create(QwpConfig config) {
    QwpConfig timed =
        config.isSet(Keys.QUERY_TIMEOUT_MS)
            ? config
            : config.with(Keys.QUERY_TIMEOUT_MS, DEFAULT_TIMEOUT_MILLIS);
    return QwpQueryClient.builder(timed).buildUnconnected();
  }
}
