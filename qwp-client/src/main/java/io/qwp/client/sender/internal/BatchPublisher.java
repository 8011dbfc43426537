package io.qwp.client.sender.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.FrameStore;
import io.qwp.client.ingress.IngressSession;
import io.qwp.client.ingress.internal.ServerLimits;
import java.util.List;

/**
 * Encodes staged rows as frames and appends them to a session. The transaction modes are built from
 * these steps.
 */
final class BatchPublisher {
  private final IngressSession session;
  private final StagedRows rows;
  private final FrameCutter cutter;
  private final boolean splitsTables;
  private long sentBytes;
  private boolean aborted;

  BatchPublisher(QwpConfig config, IngressSession session, StagedRows rows, FrameEncoder encoder) {
    this.session = session;
    this.rows = rows;
    cutter = new FrameCutter(encoder);
    splitsTables = config.find(Keys.AUTO_FLUSH_BYTES).orElse(1L) > 0;
  }

  StagedRows rows() {
    return rows;
  }

  ServerLimits limits() {
    return session.limits();
  }

  /** Whether frames have been published that no commit or rollback follows. */
  boolean isOpen() {
    return sentBytes > 0;
  }

  /** The size of those frames. */
  long sentBytes() {
    return sentBytes;
  }

  /** How many more bytes the replay buffer can hold of the open transaction. */
  long room() {
    return session.transactionRoom();
  }

  /** Encodes the staged rows, of which there must be some, and leaves them staged. */
  List<Frame> encode(boolean deferred) {
    session.connect();
    List<TableBuffer> tables = rows.tables();
    int cap = session.maxFrameBytes();
    List<Frame> frames = cutter.cut(tables, rows.symbolStart(), cap, deferred);
    if (!splitsTables && frames.stream().mapToInt(Frame::tableCount).sum() > tables.size()) {
      throw new SizeLimitException(
          SizeLimitException.Limit.TABLE_BATCH,
          "with auto_flush_bytes=off each table's batch must fit one frame of %d bytes, but the staged rows take about %d; remove that setting, or reset() and flush more often"
              .formatted(cap, rows.byteSize()));
    }
    return frames;
  }

  /** Publishes what {@link #encode} gave, and only then empties the staged rows. */
  long publish(List<Frame> frames) {
    long sequence = session.append(frames);
    rows.markSent();
    if (frames.get(frames.size() - 1).isDeferred()) {
      sentBytes += cost(frames);
    } else {
      endTransaction();
    }
    return sequence;
  }

  /** Commits the frames already published, and returns -1 if there are none. */
  long commitSent() {
    return end(Frame.commit());
  }

  /**
   * Discards the staged rows and the published ones, which no replay will commit. If rows were
   * published and the server lacks rollback, the sender stops.
   */
  void rollback() {
    rows.discard();
    boolean needsServer = isOpen();
    end(Frame.rollback());
    aborted |= needsServer && !limits().rollback();
  }

  /** Adds copies of the staged rows to the undelivered rows. */
  void keepStagedRows(String reason) {
    FrameCutter alone = new FrameCutter(new FrameEncoder(/* deltaSymbols= */ false, true));
    for (TableBuffer table : rows.tables()) {
      alone.cutRows(
          table, Frame.MAX_BYTES, frame -> session.custody().keepUnpublished(frame, reason));
    }
  }

  /** Adds copies of the open transaction's rows, published or staged, to the undelivered rows. */
  void keepUncommittedRows(String reason) {
    session.custody().keepOpenTransaction(reason);
    keepStagedRows(reason);
  }

  boolean isAborted() {
    return aborted;
  }

  void checkNotAborted() {
    if (aborted) {
      throw new SenderException(
          SenderException.Reason.TRANSACTION_ABORTED,
          "a transaction was discarded on a server without rollback support; its rows are not stored, and more rows need a new sender");
    }
  }

  /**
   * The part of {@link #room()} that a batch uses. The room already includes one frame's overhead.
   */
  static long cost(List<Frame> frames) {
    long bytes = (frames.size() - 1L) * FrameStore.FRAME_ALLOWANCE;
    for (Frame frame : frames) {
      bytes += frame.length();
    }
    return bytes;
  }

  private long end(Frame control) {
    if (!isOpen()) {
      return -1;
    }
    long sequence = session.append(List.of(control));
    endTransaction();
    return sequence;
  }

  private void endTransaction() {
    sentBytes = 0;
    rows.endTransaction();
  }
}
