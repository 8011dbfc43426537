package io.qwp.client.table.write.internal.link;

import io.qwp.client.ingress.IngressConnection;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Opens connections for rows and commits on them. It remembers the limits of the last server that
 * answered.
 */
public final class Connections {
  private final Server server;

  /** Commits that the server has made but not yet reported durable, by their wire sequence. */
  private final Map<IngressConnection, Long> notYetDurable = new ConcurrentHashMap<>();

  private final Queue<Runnable> onceDurable = new ConcurrentLinkedQueue<>();
  private volatile int maxFrameBytes;
  private volatile long rowCap;

  Connections(Server server) {
    this.server = server;
  }

  /** May be called from any thread. */
  public IngressConnection open() {
    IngressConnection connection = server.connect();
    maxFrameBytes = connection.maxFrameBytes();
    rowCap = connection.maxUncommittedRows();
    return connection;
  }

  PendingConnection openInBackground() {
    return new PendingConnection(this::open, server::inBackground);
  }

  int maxFrameBytes() {
    return maxFrameBytes;
  }

  /** How many rows a transaction can hold before the server commits it automatically. */
  public long maxTransactionRows() {
    return Math.max(1, rowCap - 1);
  }

  /**
   * Sends the commit frame and waits for its reply. A server may take seconds to make it durable,
   * so a log's transactions wait for that together, in {@link #awaitDurable}.
   */
  public void commit(IngressConnection connection) {
    long sequence = connection.commit();
    connection.awaitCommitted(sequence, server.replyTimeout());
    if (connection.acknowledged() < sequence) {
      notYetDurable.put(connection, sequence);
    }
  }

  /** Closes a connection, which discards its uncommitted rows, once its commits are durable. */
  public void close(IngressConnection connection) {
    release(connection, connection::abort);
  }

  /** Runs the action once the connection's commits are durable, or the wait for that has failed. */
  void release(IngressConnection connection, Runnable action) {
    if (notYetDurable.containsKey(connection)) {
      onceDurable.add(action);
    } else {
      action.run();
    }
  }

  void awaitDurable(Duration timeout) {
    try {
      notYetDurable.forEach(
          (connection, sequence) -> connection.awaitAcknowledged(sequence, timeout));
    } finally {
      abandonDurableWaits();
    }
  }

  void abandonDurableWaits() {
    notYetDurable.clear();
    for (Runnable action = onceDurable.poll(); action != null; action = onceDurable.poll()) {
      action.run();
    }
  }
}
