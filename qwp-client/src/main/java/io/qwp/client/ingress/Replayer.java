package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.FrameRecutter;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.ingress.internal.RowCap;
import io.qwp.client.internal.Internal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends a source's unacknowledged frames over one connection, in order, and reports the server's
 * acknowledgements to the source. One thread at a time drives it.
 *
 * <p>It adapts to the connected server. It splits frames that exceed the server's size limit,
 * checks transactions against its row cap, and closes the connection in place of a rollback that
 * the server does not support. After any failure, continue with a new connection and a new
 * replayer.
 */
@Internal
public final class Replayer {
  /** The outcome of one {@link #step}. */
  public enum Step {
    /** There was progress; step again. */
    SENT,
    /** Nothing can be sent until the source has a new frame or the server replies. */
    IDLE,
    /** The connection was closed on purpose, and the rest needs a new one. */
    RECONNECT
  }

  /** A frame of the source, and the wire sequences of the pieces that it went out as. */
  private static final class Sent {
    final long sequence;
    long firstWire = Long.MAX_VALUE;
    long lastWire = Long.MAX_VALUE;

    Sent(long sequence) {
      this.sequence = sequence;
    }
  }

  private static final int SMALL_FRAME_BYTES = 16 << 10;

  private final FrameSource source;
  private final IngressConnection connection;
  private final RowCapGuard rowCap;
  private final Deque<Sent> inFlight = new ArrayDeque<>();
  private IngressFrameReader reader = new IngressFrameReader(new SymbolList());
  private @Nullable FrameRecutter recutter;
  private long next;

  /** The wire sequence of the last commit or rollback. */
  private long lastEnd = -1;

  private boolean transactionOpen;
  private boolean holdsRollback;

  /** The connection must have no open transaction. */
  public Replayer(FrameSource source, IngressConnection connection, RowCap rowCap) {
    this.source = source;
    this.connection = connection;
    this.rowCap = new RowCapGuard(source, rowCap, connection.maxUncommittedRows());
    next = source.acknowledged() + 1;
  }

  /** Passes on acknowledgements and sends at most one frame. Never waits for a reply. */
  public Step step() {
    try {
      settle();
      connection.checkOpen();
      return sendNext();
    } catch (QwpException e) {
      // Acknowledgements that came just before the failure still count.
      settle();
      throw e;
    }
  }

  /**
   * Sends all that the source has, and waits for its last commit or rollback to be acknowledged.
   *
   * @return false if the rest needs a new connection
   */
  public boolean drain(Duration ackTimeout) {
    while (true) {
      Step step = step();
      if (step == Step.RECONNECT) {
        return false;
      }
      if (step == Step.IDLE) {
        try {
          connection.awaitAcknowledged(lastEnd, ackTimeout);
        } finally {
          settle();
        }
        if (!holdsRollback) {
          return true;
        }
      }
    }
  }

  /**
   * Whether every commit and rollback of the source is acknowledged. It is valid after a step that
   * returned IDLE.
   */
  boolean isDrained() {
    return !holdsRollback && (inFlight.isEmpty() || inFlight.element().firstWire > lastEnd);
  }

  /** Whether the server has yet to acknowledge a frame that was sent. */
  boolean awaitsReplies() {
    return !inFlight.isEmpty();
  }

  /**
   * Whether all that is left to send is one small commit. With nothing in flight, it fits the
   * socket's empty buffer, so the next {@link #step} will not block.
   */
  boolean hasOneSmallCommit() {
    if (awaitsReplies() || source.read(next + 1) != null) {
      return false;
    }
    Frame frame = source.read(next);
    return frame != null
        && frame.length() <= SMALL_FRAME_BYTES
        && frame.endsTransaction()
        && !frame.isRollback()
        && connection.knowsSymbolsOf(frame, source.symbols());
  }

  IngressConnection connection() {
    return connection;
  }

  /** Works out which of the source's frames a failure concerns. */
  DeliveryFailure describe(QwpException cause) {
    long first = source.acknowledged() + 1;
    if (!(cause instanceof FrameRejectedException rejection)) {
      boolean suspect = connection.hasUnconfirmedFrames();
      DeliveryFailure.Stage stage =
          suspect ? DeliveryFailure.Stage.FRAME : DeliveryFailure.Stage.IDLE;
      return new DeliveryFailure(cause, stage, first, Math.max(first, next - 1), Optional.empty());
    }
    long wire = rejection.wireSequence();
    Sent sent = inFlight.stream().filter(each -> each.lastWire >= wire).findFirst().orElse(null);
    if (sent == null) {
      return new DeliveryFailure(
          cause, DeliveryFailure.Stage.FRAME, first, first, Optional.empty());
    }
    if (wire < sent.firstWire) {
      return new DeliveryFailure(
          cause, DeliveryFailure.Stage.CATCH_UP, first, sent.sequence, Optional.empty());
    }
    return new DeliveryFailure(
        cause, DeliveryFailure.Stage.FRAME, first, sent.sequence, onlyTable(sent.sequence));
  }

  private Step sendNext() {
    Frame frame = source.read(next);
    if (frame == null) {
      return Step.IDLE;
    }
    SymbolList symbols = source.symbols();
    if (!connection.accepts(symbols)) {
      connection.close();
      return Step.RECONNECT;
    }
    if (reader.symbols() != symbols) {
      reader = new IngressFrameReader(symbols);
      recutter = null;
    }
    if (!rowCap.admits(frame, reader)) {
      long resume = rowCap.resolve(next);
      next = Math.max(next, resume);
      return resume == RowCapGuard.HOLD ? Step.IDLE : Step.SENT;
    }
    if (frame.isRollback() && !connection.supportsRollback()) {
      return rollBackByClosing();
    }
    send(frame, symbols);
    return Step.SENT;
  }

  private void send(Frame frame, SymbolList symbols) {
    Sent sent = new Sent(next);
    inFlight.add(sent);
    if (frame.length() <= connection.maxFrameBytes()) {
      sent.firstWire = connection.send(frame, symbols);
      sent.lastWire = sent.firstWire;
    } else {
      sendInPieces(frame, symbols, sent);
    }
    transactionOpen = !frame.endsTransaction();
    if (!transactionOpen) {
      lastEnd = sent.lastWire;
    }
    next++;
  }

  private void sendInPieces(Frame frame, SymbolList symbols, Sent sent) {
    if (recutter == null) {
      recutter = new FrameRecutter(reader);
    }
    long[] lastPiece = {0};
    recutter.recut(
        frame,
        connection.maxFrameBytes(),
        piece -> {
          if (piece.length() > connection.maxFrameBytes()) {
            throw connection.tooLarge(piece, SizeLimitException.Limit.ROW);
          }
          lastPiece[0] = connection.send(piece, symbols);
          sent.firstWire = Math.min(sent.firstWire, lastPiece[0]);
        });
    sent.lastWire = lastPiece[0];
  }

  /**
   * Rolls back by closing the connection, which makes every server discard uncommitted rows. It
   * first waits for earlier commits to be acknowledged.
   */
  private Step rollBackByClosing() {
    holdsRollback = connection.acknowledged() < lastEnd;
    if (holdsRollback) {
      return Step.IDLE;
    }
    inFlight.clear();
    source.acknowledge(next++);
    if (!transactionOpen) {
      return Step.SENT;
    }
    connection.close();
    return Step.RECONNECT;
  }

  /** Passes on the acknowledgements that have arrived. */
  void settle() {
    long acknowledged = connection.acknowledged();
    Sent settled = null;
    while (!inFlight.isEmpty() && inFlight.element().lastWire <= acknowledged) {
      settled = inFlight.remove();
    }
    if (settled != null) {
      source.acknowledge(settled.sequence);
    }
  }

  private Optional<String> onlyTable(long sequence) {
    List<String> tables = new ArrayList<>();
    try {
      Frame frame = source.read(sequence);
      if (frame != null && frame.tableCount() == 1) {
        reader.countRows(frame, (table, rows) -> tables.add(table));
      }
    } catch (QwpException unreadable) {
      // The table stays unknown. The server's own message describes a malformed frame better.
      return Optional.empty();
    }
    return tables.stream().findFirst();
  }
}
