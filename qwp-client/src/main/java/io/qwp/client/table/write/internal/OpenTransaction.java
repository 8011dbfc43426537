package io.qwp.client.table.write.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.ingress.IngressConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A transaction's uncommitted rows on a connection of their own. It is only a head start: at any
 * failure it gives up its connection for good, and leaves the commit to a replay of the log.
 */
final class OpenTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(OpenTransaction.class);
  private static final int MAX_BACKLOG_BYTES = 8 << 20;

  /** A smaller frame is sent sooner than another thread wakes. */
  private static final int MIN_BACKGROUND_BYTES = 64 << 10;

  private final ServerLink link;
  private final SymbolList symbols;

  /** Frames that came before the connection did. */
  private final List<Frame> backlog = new ArrayList<>();

  private @Nullable PendingConnection connection;
  private @Nullable FrameRejectedException rejection;
  private @Nullable Future<?> sending;
  private long backlogBytes;
  private long rows;

  OpenTransaction(ServerLink link, PendingConnection connection, SymbolList symbols) {
    this.link = link;
    this.connection = connection;
    this.symbols = symbols;
  }

  boolean isOpen() {
    return connection != null;
  }

  /** Why the server ended the transaction, if it said. */
  @Nullable FrameRejectedException rejection() {
    return rejection;
  }

  SymbolList symbols() {
    return symbols;
  }

  /** Announces the rows of the next frames. */
  void addRows(int count) {
    rows += count;
  }

  void send(Frame frame) {
    if (connection == null) {
      return;
    }
    if (connection.isDone()) {
      attempt(socket -> transmit(socket, frame));
      return;
    }
    backlog.add(frame.copy());
    backlogBytes += frame.length();
    if (backlogBytes > MAX_BACKLOG_BYTES) {
      abort();
    }
  }

  /** Waits until the server has taken or rejected all that was sent, but not for a connection. */
  void confirm() {
    if (connection != null && connection.isDone()) {
      attempt(socket -> socket.roundTrip(link.replyTimeout()));
    }
  }

  /** Returns the connection, free for another transaction, or null if the outcome is in doubt. */
  @Nullable PendingConnection commit() {
    attempt(socket -> socket.awaitAcknowledged(socket.commit(), link.replyTimeout()));
    return release();
  }

  /** Discards the rows. Returns the connection if it is free for another transaction. */
  @Nullable PendingConnection rollback() {
    backlog.clear();
    if (connection != null && connection.isDone()) {
      attempt(
          socket -> {
            if (socket.supportsRollback()) {
              socket.awaitAcknowledged(socket.rollback(), link.replyTimeout());
            } else {
              abort();
            }
          });
    }
    return release();
  }

  void abort() {
    PendingConnection abandoned = release();
    if (abandoned != null) {
      abandoned.abort();
    }
  }

  private @Nullable PendingConnection release() {
    PendingConnection released = connection;
    connection = null;
    backlog.clear();
    return released;
  }

  private void attempt(Consumer<IngressConnection> step) {
    if (connection == null) {
      return;
    }
    try {
      IngressConnection socket = connection.await();
      for (Frame frame : backlog) {
        awaitSending();
        transmit(socket, frame);
      }
      backlog.clear();
      awaitSending();
      step.accept(socket);
    } catch (QwpException e) {
      abort();
      if (e instanceof QwpInterruptedException) {
        throw e;
      }
      rejection = e instanceof FrameRejectedException rejected ? rejected : null;
      link.server().forgetCapabilities();
      LOG.info("An open transaction ended early, and its log takes over: {}", e.getMessage());
      if (e instanceof AckTimeoutException) {
        // Each of the others would wait as long.
        link.transactions().abortAll();
      }
    }
  }

  private void transmit(IngressConnection socket, Frame frame) {
    // At its row cap a server commits by itself, ahead of the checkpoint.
    if (rows >= socket.maxUncommittedRows() || frame.length() > socket.maxFrameBytes()) {
      throw new QwpException("the server's limits are lower than the transaction was cut for");
    }
    if (frame.length() < MIN_BACKGROUND_BYTES) {
      socket.send(frame, symbols);
    } else {
      sending = link.sends().start(frame, copy -> socket.send(copy, symbols));
    }
  }

  /** Nothing may pass a frame that is still on its way. */
  private void awaitSending() {
    if (sending != null) {
      BackgroundSends.await(sending);
      sending = null;
    }
  }
}
