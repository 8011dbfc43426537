package io.qwp.client.sender.internal.journal;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.JournalException;
import io.qwp.client.ingress.FrameStore;
import io.qwp.client.journal.internal.Disk;
import io.qwp.client.journal.internal.JournalOpener;
import io.qwp.client.journal.internal.JournalSettings;
import io.qwp.client.journal.internal.Slot;

/** Opens the journal that a sender appends to. */
public final class SenderJournal {
  private SenderJournal() {}

  /**
   * Locks and recovers the slot {@code <sf_dir>/<sender_id>}, creating it if need be. Whatever
   * recovery has to give up reaches the listener before this returns.
   *
   * @throws JournalException if the slot has an owner, or cannot be read or written
   */
  public static FrameStore open(QwpConfig config, JournalListener listener) {
    Slot slot =
        new Slot(new Disk(), JournalSettings.root(config).resolve(config.get(Keys.SENDER_ID)));
    return new JournalOpener(JournalSettings.of(config), new Reporter(listener)::dataLoss)
        .openOwn(slot);
  }
}
