package io.qwp.client.sender.internal.journal;

import io.qwp.client.error.DataLossException;
import io.qwp.client.journal.Journals;
import io.qwp.client.journal.OrphanEvent;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs an event and passes it to a listener. An exception from the listener is not propagated. */
record Reporter(JournalListener listener) {
  private static final Logger LOG = LoggerFactory.getLogger(Journals.class);

  void dataLoss(DataLossException loss) {
    LOG.error("Data loss: {}", loss.getMessage());
    tell(() -> listener.onDataLoss(loss));
  }

  void orphan(OrphanEvent.Kind kind, Path path, @Nullable Throwable cause) {
    String detail = cause == null ? "" : ": " + cause.getMessage();
    switch (kind) {
      case LOCKED -> LOG.debug("Orphan journal {}: {}{}", path, kind, detail);
      case FOUND, DRAINED -> LOG.info("Orphan journal {}: {}{}", path, kind, detail);
      default -> LOG.warn("Orphan journal {}: {}{}", path, kind, detail);
    }
    tell(() -> listener.onOrphanEvent(new OrphanEvent(kind, path, cause)));
  }

  private static void tell(Runnable notification) {
    try {
      notification.run();
    } catch (RuntimeException e) {
      LOG.warn("A journal listener failed", e);
    }
  }
}
