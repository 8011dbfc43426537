package io.qwp.client.journal.internal;

import static io.qwp.client.error.JournalException.Reason.APPEND_TIMEOUT;
import static io.qwp.client.error.JournalException.Reason.BATCH_TOO_LARGE;
import static io.qwp.client.error.JournalException.Reason.CLOSED;
import static io.qwp.client.error.JournalException.Reason.FRAME_TOO_LARGE;
import static io.qwp.client.error.JournalException.Reason.FULL;
import static io.qwp.client.error.JournalException.Reason.LOCK_LOST;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.RowsSetAsideException;
import io.qwp.client.ingress.FrameStore;
import io.qwp.client.ingress.JournalMetrics;
import io.qwp.client.ingress.internal.RejectedRows;
import io.qwp.client.internal.concurrent.Deadline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stores a sender's frames on the disk. {@link JournalFiles} does the I/O, and this class waits for
 * room or for a disk fault to pass, until the append deadline.
 *
 * <p>One thread appends, one replays, and any thread may close. A waiting producer holds no lock.
 */
public final class Journal implements FrameStore {
  private final Slot slot;
  private final JournalSettings settings;
  private final ProcessLock lock;
  private final JournalFiles files;
  private final Budget budget;
  private final FrameCursor cursor;
  private final Housekeeper housekeeper;
  private final RejectedFiles rejected;

  /** Held while the producer's thread uses the files, so that they are not closed under it. */
  private final Object writeLock = new Object();

  private boolean closed;
  private volatile @Nullable QwpException refusal;
  private int waiters;
  private long stalls;
  private long timeouts;

  private Journal(Slot slot, JournalSettings settings, ProcessLock lock, JournalFiles files) {
    this.slot = slot;
    this.settings = settings;
    this.lock = lock;
    this.files = files;
    this.rejected = new RejectedFiles(slot, settings.totalBytes());
    this.budget = new Budget(files, settings);
    this.cursor = new FrameCursor(slot, files.chain());
    this.housekeeper = new Housekeeper(slot, settings, files, budget, this::wakeProducer);
  }

  static Journal start(Slot slot, JournalSettings settings, ProcessLock lock, JournalFiles files) {
    Journal journal = new Journal(slot, settings, lock, files);
    journal.housekeeper.start();
    return journal;
  }

  @Override
  public long append(List<Frame> frames) {
    if (frames.isEmpty()) {
      return files.published();
    }
    Deadline deadline = Deadline.afterMillis(settings.appendDeadlineMillis());
    if (!budget.isReservedFor(frames)) {
      checkSize(frames);
      awaitRoom(frames, deadline);
    }
    retry(
        "write to",
        deadline,
        () -> {
          checkRefusal();
          files.append(frames);
        });
    budget.appended(frames);
    housekeeper.wake();
    return files.published();
  }

  @Override
  public void sync() {
    if (accepted() < files.published()) {
      retry("sync", Deadline.afterMillis(settings.appendDeadlineMillis()), files::sync);
    }
  }

  @Override
  public void resetSymbols() {
    retry("write to", Deadline.afterMillis(settings.appendDeadlineMillis()), files::resetSymbols);
  }

  @Override
  public @Nullable Frame read(long sequence) {
    if (sequence > files.published()) {
      return null;
    }
    // An empty commit is acknowledged like any frame, and needs no rollback support.
    if (files.isCancelled(sequence)) {
      return Frame.commit();
    }
    try {
      return cursor.read(sequence);
    } catch (IOException e) {
      throw slot.diskFailure("read", e);
    }
  }

  @Override
  public void acknowledge(long sequence) {
    files.acknowledge(sequence);
    housekeeper.wake();
  }

  @Override
  public void failAppends(QwpException cause) {
    refusal = cause;
    wakeProducer();
  }

  @Override
  public long acknowledged() {
    return files.acknowledged();
  }

  @Override
  public long published() {
    return files.published();
  }

  @Override
  public long accepted() {
    return files.accepted();
  }

  @Override
  public boolean isPersistent() {
    return true;
  }

  @Override
  public boolean isAbandoned(long sequence) {
    return files.isCancelled(sequence);
  }

  @Override
  public SymbolList symbols() {
    return files.symbols();
  }

  @Override
  public int maxFrameBytes() {
    return settings.maxFrameBytes();
  }

  @Override
  public long transactionRoom() {
    return budget.transactionRoom();
  }

  @Override
  public long usedBytes() {
    return budget.usedBytes();
  }

  @Override
  public synchronized JournalMetrics journalMetrics() {
    return new JournalMetrics(
        files.chain().count(), files.syncs(), files.syncFailures(), waiters, stalls, timeouts);
  }

  @Override
  public RowsSetAsideException setAside(FrameRejectedException cause, RejectedRows rows) {
    try {
      RejectedFiles.Written written = rejected.write(rows);
      return new RowsSetAsideException(cause, written.rows(), written.file());
    } catch (IOException e) {
      throw slot.diskFailure("set aside rows of", e);
    }
  }

  @Override
  public Optional<Path> quarantine(String reason) {
    try (Resources resources = new Resources()) {
      resources.add(SlotLocks.lockName(slot));
      return release("was set aside: " + reason)
          ? Optional.of(slot.quarantine(reason))
          : Optional.empty();
    } catch (IOException e) {
      throw slot.diskFailure("set aside", e);
    }
  }

  @Override
  public void close() {
    try {
      release("is closed");
    } catch (IOException e) {
      throw slot.diskFailure("close", e);
    }
  }

  /** Releases the slot, even if a step fails. Returns false if it was already released. */
  private boolean release(String state) throws IOException {
    failAppends(slot.failure(CLOSED, state));
    synchronized (writeLock) {
      if (closed) {
        return false;
      }
      closed = true;
      housekeeper.stop();
      try (lock;
          files) {
        cursor.close();
        if (lock.isHeld()) {
          files.finish();
        }
      }
      return true;
    }
  }

  private void checkSize(List<Frame> frames) {
    long bytes = 0;
    for (Frame frame : frames) {
      if (frame.length() > maxFrameBytes()) {
        throw slot.failure(
            FRAME_TOO_LARGE,
            "takes frames of up to %d bytes, not %d; raise sf_max_segment_bytes"
                .formatted(maxFrameBytes(), frame.length()));
      }
      bytes += frame.length();
    }
    if (!budget.fitsEver(frames)) {
      throw slot.failure(
          BATCH_TOO_LARGE,
          ("cannot hold a batch of %d bytes and the rest of its transaction within"
                  + " sf_max_total_bytes=%d; raise that, or commit more often")
              .formatted(bytes, settings.totalBytes()));
    }
  }

  private synchronized void awaitRoom(List<Frame> frames, Deadline deadline) {
    for (boolean stalled = false; ; stalled = true) {
      checkRefusal();
      IOException fault = housekeeper.fault();
      boolean trimming = files.canTrim();
      if (fault == null && budget.fitsNow(frames)) {
        return;
      }
      if (!settings.waitWhenFull() && (fault != null || !trimming)) {
        throw fault != null ? slot.diskFailure("maintain", fault) : slot.failure(FULL, full());
      }
      if (deadline.isExpired()) {
        timeouts++;
        throw fault != null
            ? slot.diskFailure("maintain", fault)
            : slot.failure(
                APPEND_TIMEOUT,
                "%s, after waiting sf_append_deadline_millis=%d"
                    .formatted(full(), settings.appendDeadlineMillis()));
      }
      if (!stalled) {
        stalls++;
      }
      pause(deadline.remainingNanos());
    }
  }

  private String full() {
    return "is full at sf_max_total_bytes=%d, as the server has not acknowledged its rows"
        .formatted(settings.totalBytes());
  }

  private void retry(String action, Deadline deadline, DiskAction work) {
    while (true) {
      try {
        synchronized (writeLock) {
          checkOwnership();
          work.run();
          return;
        }
      } catch (IOException e) {
        if (deadline.isExpired()) {
          throw slot.diskFailure(action, e);
        }
        long interval = TimeUnit.MILLISECONDS.toNanos(Housekeeper.RETRY_MILLIS);
        pause(Math.min(interval, deadline.remainingNanos()));
      }
    }
  }

  private void checkOwnership() throws IOException {
    if (closed) {
      checkRefusal();
    }
    if (!lock.isHeld()) {
      throw slot.failure(
          LOCK_LOST, "has lost its .lock file; nothing may delete or move it while a sender runs");
    }
  }

  private void checkRefusal() {
    QwpException cause = refusal;
    if (cause != null) {
      throw cause;
    }
  }

  @SuppressWarnings(
      "WaitNotInLoop") // Both callers call this in a loop, so a spurious wake-up is harmless.
  private synchronized void pause(long nanos) {
    waiters++;
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for journal " + slot.directory(), e);
    } finally {
      waiters--;
    }
  }

  private synchronized void wakeProducer() {
    notifyAll();
  }
}
