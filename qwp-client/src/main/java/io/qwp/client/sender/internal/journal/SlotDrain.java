package io.qwp.client.sender.internal.journal;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.TransactionMode;
import io.qwp.client.error.DataLossException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.JournalException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.ingress.IngressConnector;
import io.qwp.client.ingress.IngressSession;
import io.qwp.client.ingress.internal.Backlog;
import io.qwp.client.ingress.internal.RejectedRows;
import io.qwp.client.ingress.internal.RejectionSink;
import io.qwp.client.ingress.internal.RowCap;
import io.qwp.client.journal.OrphanEvent.Kind;
import io.qwp.client.journal.internal.Journal;
import io.qwp.client.journal.internal.JournalOpener;
import io.qwp.client.journal.internal.JournalSettings;
import io.qwp.client.journal.internal.Resources;
import io.qwp.client.journal.internal.Slot;
import io.qwp.client.journal.internal.SlotLocks;
import io.qwp.client.transport.Connector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one orphan slot, under its lock and on a connection of its own. One thread at a time
 * calls {@link #attempt}; any may call {@link #stop}.
 */
final class SlotDrain {
  private final Slot slot;
  private final QwpConfig config;
  private final Connector connector;
  private final Reporter reporter;

  /** Held throughout an attempt. */
  private final Object attemptLock = new Object();

  private boolean stopped;
  private @Nullable Backlog loop;

  /** Why the slot was given up on, until its marker is written. */
  private @Nullable QwpException verdict;

  SlotDrain(Slot slot, QwpConfig config, Connector connector, Reporter reporter) {
    this.slot = slot;
    this.config = config;
    this.connector = connector;
    this.reporter = reporter;
  }

  /** Returns false if the marker of a failed slot is still to be written, by another attempt. */
  boolean attempt() {
    synchronized (attemptLock) {
      try {
        if (verdict == null && !isStopped()) {
          adoptAndDeliver();
        }
        if (verdict != null) {
          markFailed(verdict);
        }
        return true;
      } catch (IOException | QwpException e) {
        boolean locked =
            e instanceof JournalException refusal
                && refusal.reason() == JournalException.Reason.LOCKED;
        report(locked ? Kind.LOCKED : Kind.SCAN_FAILED, e);
        // If the slot has a new owner, that owner decides whether it has failed.
        return verdict == null || locked;
      }
    }
  }

  /** Makes the attempt under way end soon, and later ones do nothing. */
  synchronized void stop() {
    stopped = true;
    if (loop != null) {
      loop.stop();
    }
  }

  /** After {@link #stop}, waits until the slot is unlocked. */
  void awaitStopped() {
    synchronized (attemptLock) {
      verdict = null;
    }
  }

  private void adoptAndDeliver() {
    Journal journal = adopt();
    if (journal == null) {
      return;
    }
    try (journal) {
      report(Kind.FOUND, null);
      if (journal.acknowledged() < journal.published()) {
        deliver(journal);
      }
    }
    if (journal.acknowledged() == journal.published()) {
      report(Kind.DRAINED, null);
    }
  }

  private @Nullable Journal adopt() {
    try {
      return new JournalOpener(JournalSettings.of(config), reporter::dataLoss).adopt(slot);
    } catch (JournalException e) {
      if (e.reason() != JournalException.Reason.CORRUPT) {
        throw e;
      }
      verdict = e;
      return null;
    }
  }

  private void deliver(Journal journal) {
    Backlog delivery =
        IngressSession.backlog(
            config,
            journal,
            IngressConnector.of(connector, config),
            config.get(Keys.TRANSACTION) == TransactionMode.STRICT
                ? RowCap.REFUSE
                : RowCap.COMMIT_IN_PARTS,
            new DrainPolicy(config, this::report, System::nanoTime),
            setAsideIn(journal));
    synchronized (this) {
      if (stopped) {
        return;
      }
      loop = delivery;
    }
    try {
      delivery.drain();
    } catch (QwpInterruptedException e) {
      throw e;
    } catch (QwpException e) {
      verdict = e;
    }
  }

  private RejectionSink setAsideIn(Journal journal) {
    return new RejectionSink() {
      @Override
      public boolean setsAside() {
        return true;
      }

      @Override
      public void setAside(FrameRejectedException cause, long first, long last, RejectedRows rows) {
        reporter.dataLoss(new DataLossException(slot.directory(), journal.setAside(cause, rows)));
      }
    };
  }

  private void markFailed(QwpException cause) throws IOException {
    try (Resources locks = new Resources()) {
      locks.add(SlotLocks.lockName(slot));
      if (!slot.isAdoptable()) {
        return;
      }
      locks.add(SlotLocks.lockFiles(slot));
      slot.markFailed(String.valueOf(cause.getMessage()));
    }
    reporter.dataLoss(new DataLossException(slot.directory(), slot.directory(), cause));
    report(Kind.QUARANTINED, cause);
  }

  private synchronized boolean isStopped() {
    return stopped;
  }

  private void report(Kind kind, @Nullable Throwable cause) {
    reporter.orphan(kind, slot.directory(), cause);
  }
}
