package io.qwp.client;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.ingress.FrameStore;
import io.qwp.client.ingress.IngressConnector;
import io.qwp.client.ingress.IngressSession;
import io.qwp.client.ingress.Notifier;
import io.qwp.client.ingress.ProgressEvent;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.client.sender.internal.SenderSession;
import io.qwp.client.sender.internal.StagedRows;
import io.qwp.client.sender.internal.WebSocketBackend;
import io.qwp.client.sender.internal.journal.JournalListener;
import io.qwp.client.sender.internal.journal.OrphanDrainer;
import io.qwp.client.sender.internal.journal.SenderJournal;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.transport.Connector;
import io.qwp.client.types.UndeliveredRow;
import io.qwp.client.udp.internal.UdpBackend;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Assembles unconnected sender sessions: picks the back end and the store, and adds listeners. */
final class SenderFactory {
  @Nullable Consumer<ProgressEvent> onProgress;
  @Nullable Consumer<ConnectionEvent> onConnection;
  @Nullable Consumer<ErrorEvent> onError;
  @Nullable Consumer<OrphanEvent> onOrphan;
  @Nullable Consumer<UndeliveredRow> onRejectedRow;

  /** In a pool, receives the failures of rows whose lease has ended. */
  @Nullable Consumer<QwpException> onLateFailure;

  SenderSession open(QwpConfig config, ConnectHooks hooks) {
    return config.scheme() == Scheme.UDP
        ? openUdp(config, hooks)
        : open(config, Connector.forIngress(config, hooks));
  }

  SenderSession open(QwpConfig config, Connector connector) {
    Notifier notifier = new Notifier(config, onProgress, onConnection, onError);
    JournalEvents events = new JournalEvents(config, notifier, onOrphan);
    FrameStore store =
        config.isSet(Keys.SF_DIR)
            ? SenderJournal.open(config, events)
            : FrameStore.inMemory(config);
    IngressSession session =
        new IngressSession(
            config,
            store,
            IngressConnector.of(connector, config),
            notifier,
            onRejectedRow,
            onLateFailure);
    events.recoveryEnded();
    Runnable onClose =
        config.get(Keys.DRAIN_ORPHANS) && store.isPersistent()
            ? drainOrphans(config, connector, events)
            : () -> {};
    StagedRows rows = new StagedRows(config.get(Keys.DELTA_SYMBOLS), config.get(Keys.MAX_NAME_LEN));
    return new SenderSession(config, rows, new WebSocketBackend(config, rows, session, onClose));
  }

  private SenderSession openUdp(QwpConfig config, ConnectHooks hooks) {
    if (!hooks.equals(ConnectHooks.none())) {
      throw new QwpConfigException(
          "an SSL context, a proxy or credentials are not supported with udp::; they need ws:: or wss::");
    }
    Notifier notifier = new Notifier(config, onProgress, onConnection, onError);
    StagedRows rows = new StagedRows(/* deltaSymbols= */ false, config.get(Keys.MAX_NAME_LEN));
    return new SenderSession(config, rows, new UdpBackend(config, rows, notifier));
  }

  /**
   * Returns a copy for a pool, which keeps opening senders after the user may have changed the
   * builder.
   */
  SenderFactory copy() {
    SenderFactory copy = new SenderFactory();
    copy.onProgress = onProgress;
    copy.onConnection = onConnection;
    copy.onError = onError;
    copy.onOrphan = onOrphan;
    copy.onRejectedRow = onRejectedRow;
    return copy;
  }

  /** The listener of a pool's drainers. They outlive each sender, and so have their own queues. */
  JournalListener drainerEvents(QwpConfig config) {
    JournalEvents events =
        new JournalEvents(config, new Notifier(config, null, null, onError), onOrphan);
    events.recoveryEnded();
    return events;
  }

  /** Starts the orphan drainers, and returns an action that stops them. */
  private static Runnable drainOrphans(
      QwpConfig config, Connector connector, JournalEvents events) {
    OrphanDrainer drainer = OrphanDrainer.forSender(config, connector, events);
    return () -> {
      drainer.close();
      events.close();
    };
  }
}
