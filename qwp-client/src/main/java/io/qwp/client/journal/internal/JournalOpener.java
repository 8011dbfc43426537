package io.qwp.client.journal.internal;

import io.qwp.client.error.DataLossException;
import io.qwp.client.error.JournalException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Locks and recovers slots, for a sender or for a drainer. */
public record JournalOpener(JournalSettings settings, Consumer<DataLossException> losses) {

  /** Opens a sender's own slot. If that is corrupt, sets it aside and starts an empty one. */
  public Journal openOwn(Slot slot) {
    try (Resources resources = new Resources()) {
      new Slot(slot.disk(), slot.root()).create();
      resources.add(SlotLocks.lockName(slot));
      try {
        return createAndOpen(slot);
      } catch (JournalException e) {
        if (e.reason() != JournalException.Reason.CORRUPT) {
          throw e;
        }
        Path quarantine = slot.quarantine(String.valueOf(e.getMessage()));
        losses.accept(new DataLossException(slot.directory(), quarantine, e));
        return createAndOpen(slot);
      }
    } catch (IOException e) {
      throw slot.diskFailure("open", e);
    }
  }

  /** Opens another sender's slot; null if, by now, it has nothing for a drainer. */
  public @Nullable Journal adopt(Slot slot) {
    try (Resources resources = new Resources()) {
      resources.add(SlotLocks.lockName(slot));
      return slot.isAdoptable() ? open(slot) : null;
    } catch (IOException e) {
      throw slot.diskFailure("open", e);
    }
  }

  private Journal createAndOpen(Slot slot) throws IOException {
    slot.create();
    return open(slot);
  }

  private Journal open(Slot slot) throws IOException {
    try (Resources resources = new Resources()) {
      ProcessLock lock = resources.add(SlotLocks.lockFiles(slot));
      JournalFiles files = resources.add(Recovery.open(slot, settings, losses));
      // A .failed marker left for the old frames would stop drainers from delivering the new
      // ones.
      slot.disk().delete(slot.failedMarker());
      Journal journal = Journal.start(slot, settings, lock, files);
      resources.handOver();
      return journal;
    }
  }
}
