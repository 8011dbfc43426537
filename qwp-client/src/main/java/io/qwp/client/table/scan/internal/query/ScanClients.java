package io.qwp.client.table.scan.internal.query;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import java.time.Duration;

/** Makes query clients that suit a scan. */
public final class ScanClients {
  private static final long DEFAULT_TIMEOUT_MILLIS = Duration.ofMinutes(5).toMillis();

  private ScanClients() {}

  /**
   * A client that connects with its first query, so that closing it can abort even that. Its
   * queries have a deadline, or a server that falls silent would stop the read for good.
   */
  public static QwpQueryClient create(QwpConfig config) {
    QwpConfig timed =
        config.isSet(Keys.QUERY_TIMEOUT_MS)
            ? config
            : config.with(Keys.QUERY_TIMEOUT_MS, DEFAULT_TIMEOUT_MILLIS);
    return QwpQueryClient.builder(timed).buildUnconnected();
  }
}
