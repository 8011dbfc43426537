package io.qwp.client.sender.internal.journal;

import io.qwp.client.error.DataLossException;
import io.qwp.client.journal.OrphanEvent;

/** Receives a journal's data losses and its drainers' events. Losses are also logged. */
public interface JournalListener {
  /** Called while a journal opens, or on a drainer's thread. */
  default void onDataLoss(DataLossException loss) {}

  /** Called on a drainer's thread, which it should not block. */
  default void onOrphanEvent(OrphanEvent event) {}
}
