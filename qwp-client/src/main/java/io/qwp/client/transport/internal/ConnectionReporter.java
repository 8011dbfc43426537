package io.qwp.client.transport.internal;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.ConnectionEvent.Kind;
import io.qwp.client.transport.NotificationCounts;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tracks one client's connects and disconnects, and reports them to its listener. Thread-safe. */
public final class ConnectionReporter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionReporter.class);

  private final Mailbox<ConnectionEvent> events;
  private @Nullable Endpoint latest;
  private boolean connected;
  private long reconnects;

  public ConnectionReporter(QwpConfig config, @Nullable Consumer<ConnectionEvent> listener) {
    events =
        new Mailbox<>("connection", config.get(Keys.CONNECTION_LISTENER_INBOX_CAPACITY), listener);
  }

  public synchronized void connected(Endpoint endpoint) {
    Kind kind = Kind.CONNECTED;
    if (latest != null) {
      reconnects++;
      kind = latest.equals(endpoint) ? Kind.RECONNECTED : Kind.FAILED_OVER;
      LOG.info("Connected again, to {}", endpoint);
    }
    latest = endpoint;
    connected = true;
    post(kind, endpoint, null);
  }

  /** Reports the end of the latest connection, unless that has been done. */
  public synchronized void disconnected(@Nullable QwpException cause) {
    if (connected) {
      connected = false;
      post(Kind.DISCONNECTED, latest, cause);
    }
  }

  public void attemptFailed(QwpException cause) {
    post(Kind.ATTEMPT_FAILED, null, cause);
  }

  public synchronized boolean isConnected() {
    return connected;
  }

  public synchronized boolean hasConnected() {
    return latest != null;
  }

  /** The connections made after the first. */
  public synchronized long reconnects() {
    return reconnects;
  }

  public NotificationCounts counts() {
    return events.counts();
  }

  /** Stops reporting. The end of the client's last connection is not reported as a disconnect. */
  @Override
  public synchronized void close() {
    connected = false;
    events.close();
  }

  private void post(Kind kind, @Nullable Endpoint endpoint, @Nullable QwpException cause) {
    events.post(
        new ConnectionEvent(kind, Optional.ofNullable(endpoint), Optional.ofNullable(cause)));
  }
}
