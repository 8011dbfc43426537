package io.qwp.client;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.DataLossException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.ingress.Notifier;
import io.qwp.client.journal.OrphanEvent;
import io.qwp.client.sender.internal.journal.JournalListener;
import io.qwp.client.transport.internal.Mailbox;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes what a journal and its drainers report to the user's listeners. */
final class JournalEvents implements JournalListener, AutoCloseable {
  private final Notifier notifier;
  private final Mailbox<OrphanEvent> orphans;
  private volatile boolean recovering = true;

  JournalEvents(QwpConfig config, Notifier notifier, @Nullable Consumer<OrphanEvent> onOrphan) {
    this.notifier = notifier;
    orphans =
        new Mailbox<>("orphan", config.get(Keys.CONNECTION_LISTENER_INBOX_CAPACITY), onOrphan);
  }

  /**
   * Makes later data losses go through the listener's queue. Until now they were reported on the
   * building thread, before the sender was returned.
   */
  void recoveryEnded() {
    recovering = false;
  }

  @Override
  public void onDataLoss(DataLossException loss) {
    ErrorEvent event =
        ErrorEvent.of(
            ErrorEvent.Category.DATA_LOSS,
            ErrorEvent.Policy.ABANDONED,
            loss,
            loss.quarantinePath());
    if (recovering) {
      notifier.loggedErrorNow(event);
    } else {
      notifier.loggedError(event);
    }
  }

  @Override
  public void onOrphanEvent(OrphanEvent event) {
    orphans.post(event);
  }

  @Override
  public void close() {
    orphans.close();
  }
}
