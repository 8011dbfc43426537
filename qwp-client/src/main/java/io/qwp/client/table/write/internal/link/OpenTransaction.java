package io.qwp.client.table.write.internal.link;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.IngressConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's uncommitted rows, on a connection of their own. After any exception the
 * transaction is unusable, and its owner must abort it.
 */
public final class OpenTransaction {
  private static final int MAX_BACKLOG_BYTES = 8 << 20;

  /** Sending a smaller frame takes less time than waking another thread. */
  private static final int MIN_BACKGROUND_BYTES = 64 << 10;

  private final PendingConnection connection;
  private final SymbolList symbols;
  private final BackgroundSends sends;
  private final Duration timeout;

  /** Frames that were produced before the connection was ready. */
  private final List<Frame> backlog = new ArrayList<>();

  private @Nullable Future<?> sending;
  private long backlogBytes;
  private long rows;

  OpenTransaction(
      PendingConnection connection, SymbolList symbols, BackgroundSends sends, Duration timeout) {
    this.connection = connection;
    this.symbols = symbols;
    this.sends = sends;
    this.timeout = timeout;
  }

  PendingConnection connection() {
    return connection;
  }

  SymbolList symbols() {
    return symbols;
  }

  /** Announces the rows of the next frames. */
  public void addRows(int count) {
    rows += count;
  }

  public void send(Frame frame) {
    if (connection.isDone()) {
      transmit(drained(), frame);
      return;
    }
    backlog.add(frame.copy());
    backlogBytes += frame.length();
    if (backlogBytes > MAX_BACKLOG_BYTES) {
      throw new QwpException("its connection is slow to open");
    }
  }

  /**
   * Waits until the server has accepted or rejected everything sent. Returns at once if the
   * connection is not ready.
   */
  public void confirm() {
    if (connection.isDone()) {
      drained().roundTrip(timeout);
    }
  }

  /** Discards the rows. Returns whether the connection is free for another transaction. */
  boolean rollback() {
    backlog.clear();
    if (!connection.isDone()) {
      return true;
    }
    IngressConnection socket = drained();
    if (socket.supportsRollback()) {
      socket.awaitAcknowledged(socket.rollback(), timeout);
    }
    return socket.supportsRollback();
  }

  /** The connection, once every frame so far has been sent on it. */
  IngressConnection drained() {
    IngressConnection socket = connection.await(timeout);
    for (Frame frame : backlog) {
      awaitSending();
      transmit(socket, frame);
    }
    backlog.clear();
    awaitSending();
    return socket;
  }

  private void transmit(IngressConnection socket, Frame frame) {
    // At its row cap the server would commit automatically, before the checkpoint.
    if (rows >= socket.maxUncommittedRows() || frame.length() > socket.maxFrameBytes()) {
      throw new QwpException("the server's limits are lower than the transaction was cut for");
    }
    if (frame.length() < MIN_BACKGROUND_BYTES) {
      socket.send(frame, symbols);
    } else {
      sending = sends.start(frame, copy -> socket.send(copy, symbols));
    }
  }

  /** Waits for the background send, so that frames stay in order. */
  private void awaitSending() {
    if (sending != null) {
      sends.await(sending);
      sending = null;
    }
  }
}
