package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.BlockRows;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.RowsSetAsideException;
import io.qwp.client.ingress.internal.RejectedRows;
import io.qwp.client.ingress.internal.RejectionSink;
import io.qwp.client.ingress.internal.RowCustody;
import io.qwp.client.types.UndeliveredRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which caller owns each frame of a session, and returns undelivered rows to their owner.
 * Thread-safe.
 *
 * <p>Frames from {@code ownedFrom} on belong to the current caller, and their failures are thrown.
 * Earlier frames belong to an earlier borrower of a pooled sender, or to an earlier run of a
 * journal. Their failures go only to the log, the error listener and the pool.
 */
final class Custody implements RejectionSink, RowCustody {
  /** Counting the rows of a journal means reading it, and a backlog can be gigabytes. */
  private static final long MAX_COUNTED_BYTES = 256L << 20;

  private final FrameStore store;
  private final Notifier notifier;
  private final @Nullable Consumer<UndeliveredRow> onRejectedRow;
  private final @Nullable Consumer<QwpException> pool;

  private volatile LongFunction<@Nullable Frame> frames;
  private volatile boolean hadRejection;
  private boolean stopped;
  private long ownedFrom;
  private UndeliveredRows undelivered = new UndeliveredRows();
  private @Nullable RowsSetAsideException unraised;

  /**
   * Creates an instance whose caller owns no frame yet.
   *
   * @param onRejectedRow receives each rejected row, which the journal then does not set aside
   * @param pool receives the failures of earlier borrowers; null outside a pool
   */
  Custody(
      FrameStore store,
      Notifier notifier,
      @Nullable Consumer<UndeliveredRow> onRejectedRow,
      @Nullable Consumer<QwpException> pool) {
    this.store = store;
    this.notifier = notifier;
    this.onRejectedRow = onRejectedRow;
    this.pool = pool;
    frames = store::read;
    ownedFrom = store.published() + 1;
  }

  @Override
  public boolean setsAside() {
    return store.isPersistent() || onRejectedRow != null;
  }

  @Override
  public boolean isShared() {
    return pool != null;
  }

  @Override
  public void setAside(FrameRejectedException cause, long first, long last, RejectedRows rows) {
    hadRejection = true;
    if (onRejectedRow != null) {
      rows.forEach(
          (block, from, to, reason) -> {
            for (int row = from; row < to; row++) {
              onRejectedRow.accept(BlockRows.toRow(block, row, reason));
            }
          });
      return;
    }
    RowsSetAsideException kept = store.setAside(cause, rows);
    synchronized (this) {
      if (last >= ownedFrom) {
        unraised = unraised == null ? kept : unraised.plus(kept);
      }
    }
    report(ErrorEvent.Category.REJECTED, kept, first, last, Optional.of(kept.path()));
  }

  @Override
  public synchronized boolean takesOver(QwpException cause, long first, long last) {
    hadRejection = true;
    if (pool == null || store.isPersistent() || last >= ownedFrom) {
      return false;
    }
    giveToPool(ErrorEvent.Category.REJECTED, cause, first, last);
    return true;
  }

  @Override
  public synchronized List<UndeliveredRow> undeliveredRows() {
    return undelivered;
  }

  @Override
  public synchronized void keepUnpublished(Frame frame, String reason) {
    undelivered.add(frame.copy(), new IngressFrameReader(new SymbolList()), reason);
  }

  @Override
  public synchronized void keepOpenTransaction(String reason) {
    if (!store.isPersistent()) {
      long first = store.published() + 1;
      for (Frame frame; (frame = store.read(first - 1)) != null && !frame.endsTransaction(); ) {
        first--;
      }
      collect(store::read, first, store.published(), reason, undelivered);
    }
  }

  /**
   * Reads frames through the delivery loop from now on, which leaves out rows that were already
   * reported as rejected.
   */
  void follow(DeliveryLoop loop) {
    frames = loop::pending;
  }

  boolean hadRejection() {
    return hadRejection;
  }

  synchronized boolean owns(long frame) {
    return frame >= ownedFrom;
  }

  /** Throws once if rows of the current caller have been set aside. */
  synchronized void raiseSetAside() {
    RowsSetAsideException kept = unraised;
    unraised = null;
    if (kept != null) {
      throw kept;
    }
  }

  /** Ends the current caller's ownership. Later failures of its frames go to the pool. */
  synchronized void changeHands() {
    ownedFrom = store.published() + 1;
    undelivered = new UndeliveredRows();
    unraised = null;
  }

  /** Attaches the rows that are still in memory to the failure that stopped delivery. */
  synchronized void handBack(QwpException cause) {
    stopped = true;
    long first = store.acknowledged() + 1;
    if (!store.isPersistent()) {
      if (pool != null && first < ownedFrom) {
        QwpException lost =
            new QwpException("a sender ended after it was returned: " + cause.causeText(), cause);
        giveToPool(ErrorEvent.Category.DATA_LOSS, lost, first, ownedFrom - 1);
      }
      collect(
          frames, Math.max(first, ownedFrom), store.published(), cause.causeText(), undelivered);
    }
    cause.handBack(undelivered);
  }

  /** Describes how many rows are still undelivered. Call it after delivery has stopped. */
  String pendingRows() {
    IngressFrameReader reader = new IngressFrameReader(store.symbols());
    long rows = 0;
    long bytes = 0;
    try {
      for (long at = store.acknowledged() + 1; at <= store.published(); at++) {
        if (bytes > MAX_COUNTED_BYTES) {
          return "at least " + rows + " rows";
        }
        Frame frame = Objects.requireNonNull(frames.apply(at));
        rows += reader.rowCount(frame);
        bytes += frame.length();
      }
    } catch (QwpException unreadable) {
      return "at least " + rows + " rows";
    }
    return rows == 1 ? "1 row" : rows + " rows";
  }

  private void giveToPool(ErrorEvent.Category category, QwpException cause, long first, long last) {
    UndeliveredRows rows = new UndeliveredRows();
    collect(frames, first, last, cause.causeText(), rows);
    if (!rows.isEmpty()) {
      cause.handBack(rows);
      Objects.requireNonNull(pool).accept(cause);
      report(category, cause, first, last, Optional.empty());
    }
  }

  /** Adds the rows of these frames, except those that were rolled back. */
  private void collect(
      LongFunction<@Nullable Frame> source,
      long first,
      long last,
      String reason,
      UndeliveredRows rows) {
    IngressFrameReader reader = new IngressFrameReader(store.symbols());
    List<Frame> transaction = new ArrayList<>();
    for (long at = first; at <= last; at++) {
      Frame frame = source.apply(at);
      if (frame == null || frame.isRollback()) {
        transaction.clear();
        continue;
      }
      // A stopped store never reuses its arrays, so they need no copy, which could double a
      // large queue.
      transaction.add(stopped && frame == store.read(at) ? frame : frame.copy());
      if (frame.endsTransaction() || at == last) {
        for (Frame kept : transaction) {
          try {
            rows.add(kept, reader, reason);
          } catch (ProtocolException notRows) {
            // The frame cannot be decoded, so it has no rows to return. That happens only with
            // frames
            // that the caller encoded.
          }
        }
        transaction.clear();
      }
    }
  }

  private void report(
      ErrorEvent.Category category,
      QwpException error,
      long first,
      long last,
      Optional<Path> file) {
    notifier.error(
        new ErrorEvent(
            category, ErrorEvent.Policy.ABANDONED, error, first, last, Optional.empty(), file));
  }
}
