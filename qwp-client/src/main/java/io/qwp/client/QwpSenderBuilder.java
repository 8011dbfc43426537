package io.qwp.client;

import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.ingress.ProgressEvent;
import io.qwp.client.internal.Internal;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.client.sender.internal.FrameSender;
import io.qwp.client.sender.internal.SenderSession;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.types.UndeliveredRow;
import java.util.function.Consumer;

/**
 * Configures a {@link QwpSender} beyond its connect string.
 *
 * <p>Each listener runs on a thread of its own. One that is slow misses its oldest events, and one
 * that throws is logged; neither affects delivery.
 */
public final class QwpSenderBuilder {
  private final QwpConfig.Builder config;
  private final SenderFactory factory = new SenderFactory();
  private ConnectHooks hooks = ConnectHooks.none();

  QwpSenderBuilder(QwpConfig.Builder config) {
    this.config = config;
  }

  /** Sets one of {@link io.qwp.client.config.Keys}. */
  public <T> QwpSenderBuilder set(ConfigKey<T> key, T value) {
    config.set(key, value);
    return this;
  }

  /**
   * Sets the connection settings that are objects: an SSL context, a proxy or rotating credentials.
   */
  public QwpSenderBuilder hooks(ConnectHooks hooks) {
    this.hooks = hooks;
    return this;
  }

  /**
   * Sets a listener that is called whenever the published or the acknowledged sequence advances.
   */
  public QwpSenderBuilder onProgress(Consumer<ProgressEvent> listener) {
    factory.onProgress = listener;
    return this;
  }

  /** Sets a listener for connects, disconnects, failed attempts and failovers. */
  public QwpSenderBuilder onConnection(Consumer<ConnectionEvent> listener) {
    factory.onConnection = listener;
    return this;
  }

  /**
   * Sets a listener for rejections, terminal failures and lost rows. Losses found while recovering
   * a journal are reported on the building thread, before the sender is returned.
   */
  public QwpSenderBuilder onError(Consumer<ErrorEvent> listener) {
    factory.onError = listener;
    return this;
  }

  /**
   * Gives each row that the server refuses to this handler, and delivers the others. The rows of a
   * strict transaction all come here if one is refused. Without a handler, a journal sets such rows
   * aside, and a sender that has none ends.
   *
   * <p>Unlike a listener, the handler runs on the delivery thread and misses nothing. It must not
   * use the sender. If it throws, the sender ends, and a journal keeps the row.
   */
  public QwpSenderBuilder onRejectedRow(Consumer<UndeliveredRow> handler) {
    factory.onRejectedRow = handler;
    return this;
  }

  /**
   * Sets a listener for the background delivery of other senders' journals, which {@code
   * drain_orphans} turns on.
   */
  public QwpSenderBuilder onOrphan(Consumer<OrphanEvent> listener) {
    factory.onOrphan = listener;
    return this;
  }

  /** Opens any journal, and connects as {@code initial_connect_retry} says. */
  public QwpSender build() {
    SenderSession session = openConnected();
    return new SessionSender(session, session::close);
  }

  /** As {@link #build()}, but the sender takes encoded frames instead of rows. */
  @Internal
  public FrameSender buildFrameSender() {
    return new FrameSender(openConnected());
  }

  /** Opens any journal, and leaves connecting to {@link QwpSender#connect()} or the first flush. */
  public QwpSender buildUnconnected() {
    SenderSession session = factory.open(config.build(), hooks);
    return new SessionSender(session, session::close);
  }

  private SenderSession openConnected() {
    return factory.open(config.build(), hooks).connectOrClose();
  }
}
