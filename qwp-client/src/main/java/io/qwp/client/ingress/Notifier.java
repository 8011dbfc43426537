package io.qwp.client.ingress;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.internal.Internal;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.NotificationCounts;
import io.qwp.client.transport.internal.ConnectionReporter;
import io.qwp.client.transport.internal.Mailbox;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a sender's events to its listeners, and logs failures. Thread-safe. */
public final class Notifier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final int PROGRESS_CAPACITY = 256;

  private final Mailbox<ProgressEvent> progress;
  private final ConnectionReporter connections;
  private final Mailbox<ErrorEvent> errors;
  private final AtomicLong errorCount = new AtomicLong();

  /**
   * Creates a notifier for these listeners, any of which may be null. Each is called on a
   * background thread.
   */
  public Notifier(
      QwpConfig config,
      @Nullable Consumer<ProgressEvent> onProgress,
      @Nullable Consumer<ConnectionEvent> onConnection,
      @Nullable Consumer<ErrorEvent> onError) {
    progress = new Mailbox<>("progress", PROGRESS_CAPACITY, onProgress);
    connections = new ConnectionReporter(config, onConnection);
    errors = new Mailbox<>("error", config.get(Keys.ERROR_INBOX_CAPACITY), onError);
  }

  /** A notifier with no listeners, which only logs and counts. */
  public static Notifier logging(QwpConfig config) {
    return new Notifier(config, null, null, null);
  }

  @Internal
  public void progress(ProgressEvent.Kind kind, long sequence) {
    if (progress.hasListener()) {
      progress.post(new ProgressEvent(kind, sequence));
    }
  }

  ConnectionReporter connections() {
    return connections;
  }

  /**
   * Reports an error to the listener and the log. A rejection that will be retried is logged only
   * if there is no listener.
   */
  @Internal
  public void error(ErrorEvent event) {
    String message = event.error().getMessage();
    if (event.policy() == ErrorEvent.Policy.TERMINAL) {
      LOG.error("The sender has stopped: {}", message);
    } else if (event.policy() == ErrorEvent.Policy.ABANDONED) {
      LOG.error("Rows were not delivered: {}", message);
    } else if (event.category() != ErrorEvent.Category.REJECTED || !errors.hasListener()) {
      LOG.warn("Trying the unacknowledged rows again after: {}", message);
    }
    loggedError(event);
  }

  /** Reports an error that its source has already logged. */
  @Internal
  public void loggedError(ErrorEvent event) {
    errorCount.incrementAndGet();
    errors.post(event);
  }

  /** As {@link #loggedError}, but calls the listener on this thread. */
  @Internal
  public void loggedErrorNow(ErrorEvent event) {
    errorCount.incrementAndGet();
    errors.deliverNow(event);
  }

  @Internal
  public Counts counts() {
    return new Counts(errorCount.get(), progress.counts(), connections.counts(), errors.counts());
  }

  @Override
  public void close() {
    progress.close();
    connections.close();
    errors.close();
  }

  /**
   * A snapshot of the events so far.
   *
   * @param errors errors that were reported, with or without a listener
   */
  public record Counts(
      long errors,
      NotificationCounts progressListener,
      NotificationCounts connectionListener,
      NotificationCounts errorListener) {}
}
