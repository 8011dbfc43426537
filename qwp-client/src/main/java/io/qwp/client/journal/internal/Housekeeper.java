package io.qwp.client.journal.internal;

import io.qwp.client.config.Durability;
import io.qwp.client.internal.concurrent.Daemons;
import io.qwp.client.internal.concurrent.Deadline;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A journal's background thread, which does the slow disk work for the producer and the delivery
 * thread. It syncs appended frames in groups, records acknowledgements, deletes delivered segments
 * and prepares the next segment.
 */
final class Housekeeper {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
  static final long RETRY_MILLIS = 50;

  private final Slot slot;
  private final JournalSettings settings;
  private final JournalFiles files;
  private final Budget budget;
  private final long recovered;
  private final Thread thread;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private Deadline nextSync;
  private volatile boolean workPending = true;
  private volatile boolean stopping;
  private volatile @Nullable IOException fault;

  /**
   * {@code afterRound} runs after each round of work, when room may have been freed or a disk fault
   * may have started or ended.
   */
  Housekeeper(
      Slot slot, JournalSettings settings, JournalFiles files, Budget budget, Runnable afterRound) {
    this.slot = slot;
    this.settings = settings;
    this.files = files;
    this.budget = budget;
    this.recovered = files.published();
    this.nextSync = Deadline.afterMillis(settings.syncIntervalMillis());
    this.thread = Daemons.newThread("qwp-journal-" + slot.name(), () -> run(afterRound));
  }

  void start() {
    thread.start();
  }

  void wake() {
    workPending = true;
    LockSupport.unpark(thread);
  }

  /** What failed in the last round. */
  @Nullable IOException fault() {
    return fault;
  }

  /**
   * Stops the thread and waits for its current round, even if interrupted, because another owner
   * may open the files next.
   */
  void stop() {
    stopping = true;
    wake();
    ended.join();
  }

  private void run(Runnable afterRound) {
    try {
      while (!stopping) {
        workPending = false;
        doChores();
        afterRound.run();
        if (!workPending) {
          LockSupport.parkNanos(idleNanos());
        }
      }
    } finally {
      ended.complete(null);
    }
  }

  /**
   * Runs every task even if one fails. On a full disk, deleting segments is what ends the failure.
   */
  private void doChores() {
    IOException first = null;
    for (DiskAction chore :
        List.<DiskAction>of(this::sync, files::writeWatermark, this::trim, this::prepareSpare)) {
      try {
        chore.run();
      } catch (IOException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null && fault == null) {
      LOG.warn("Journal {} cannot write to its disk, and keeps trying", slot.directory(), first);
    }
    fault = first;
  }

  private long idleNanos() {
    if (fault != null) {
      return TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS);
    }
    return settings.durability() == Durability.PERIODIC
        ? nextSync.remainingNanos()
        : Long.MAX_VALUE;
  }

  private void sync() throws IOException {
    if (settings.durability() == Durability.APPEND) {
      files.sync();
    } else if (settings.durability() == Durability.PERIODIC && nextSync.isExpired()) {
      files.sync();
      nextSync = Deadline.afterMillis(settings.syncIntervalMillis());
    }
  }

  private void trim() throws IOException {
    if (files.trim()) {
      workPending = true;
    }
  }

  private void prepareSpare() throws IOException {
    if (files.published() > recovered && budget.allowsSpare()) {
      files.chain().prepareSpare();
    }
  }
}
