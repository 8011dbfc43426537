package io.qwp.client.table.write.internal.link;

import io.qwp.client.codec.SymbolList;
import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.write.internal.log.TransactionKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transactions that a writer keeps open for its committer, and spare connections for the next
 * ones.
 *
 * <p>An open transaction only saves time. After any failure it is dropped with its connection, and
 * its rows are later replayed from the log. So each method does nothing for a key that is not open.
 */
public final class OpenTransactions {
  private static final Logger LOG = LoggerFactory.getLogger(OpenTransactions.class);
  private static final int MAX_IDLE_CONNECTIONS = 2;

  /**
   * Each connection retains its symbol dictionary, so the total over all open transactions is
   * limited.
   */
  private static final long MAX_HELD_SYMBOL_BYTES = 16 << 20;

  private final Server server;
  private final Connections connections;
  private final BackgroundSends sends;
  private final int maxOpen;
  private final Map<TransactionKey, OpenTransaction> open = new ConcurrentHashMap<>();
  private final IdlePool<PendingConnection> idle;

  OpenTransactions(Server server, Connections connections, int maxOpen) {
    this.server = server;
    this.connections = connections;
    this.maxOpen = maxOpen;
    sends = new BackgroundSends(server::inBackground, server.replyTimeout());
    idle = new IdlePool<>(Math.min(maxOpen, MAX_IDLE_CONNECTIONS), PendingConnection::abort);
  }

  void keepReady(IngressConnection connection) {
    idle.put(new PendingConnection(connection));
  }

  /** Opens a transaction without waiting, unless too many are open. */
  public void begin(TransactionKey key, SymbolList symbols) {
    if (open.size() >= maxOpen || heldSymbolBytes() > MAX_HELD_SYMBOL_BYTES) {
      return;
    }
    open.put(
        key, new OpenTransaction(connectionFor(symbols), symbols, sends, server.replyTimeout()));
    if (idle.isEmpty() && open.size() < maxOpen) {
      idle.put(connections.openInBackground());
    }
  }

  public boolean isOpen(TransactionKey key) {
    return open.containsKey(key);
  }

  /**
   * Runs an action on the transaction, and drops the transaction if the action fails.
   *
   * @return the failure, if there was one
   */
  public @Nullable QwpException attempt(TransactionKey key, Consumer<OpenTransaction> step) {
    OpenTransaction transaction = open.get(key);
    try {
      if (transaction != null) {
        step.accept(transaction);
      }
      return null;
    } catch (QwpException e) {
      abort(key);
      if (e instanceof QwpInterruptedException) {
        throw e;
      }
      LOG.info("An open transaction ended early, and its log takes over: {}", e.getMessage());
      server.forgetCapabilities();
      if (e instanceof AckTimeoutException) {
        // The server does not answer, so each of the other transactions would time out too.
        abortAll();
      }
      return e;
    }
  }

  /** Commits a transaction that is open. If this throws, it may or may not have happened. */
  public void commit(TransactionKey key, CommitGate gate) {
    QwpException failure =
        attempt(
            key,
            transaction -> {
              IngressConnection connection = transaction.drained();
              gate.commit(connection);
              open.remove(key);
              connections.release(connection, () -> idle.put(transaction.connection()));
            });
    if (failure != null) {
      // Even a permanent rejection may be of a few rows, which a replay can leave out.
      throw new TryAgainException(String.valueOf(failure.getMessage()));
    }
  }

  /** Discards the rows if they are on the server. Returns whether they were. */
  public boolean rollback(TransactionKey key) {
    boolean wasOpen = isOpen(key);
    attempt(
        key,
        transaction -> {
          if (transaction.rollback()) {
            open.remove(key);
            idle.put(transaction.connection());
          }
        });
    abort(key);
    return wasOpen;
  }

  /** Drops the transaction's connection without sending a rollback. */
  public void abort(TransactionKey key) {
    OpenTransaction transaction = open.remove(key);
    if (transaction != null) {
      transaction.connection().abort();
    }
  }

  void abortAll() {
    open.keySet().forEach(this::abort);
    connections.abandonDurableWaits();
    idle.clear();
  }

  /**
   * Closes idle connections, and leaves one. Only this method may be called from another thread.
   */
  void expireIdle() {
    idle.expire(open.isEmpty() ? 1 : 0);
  }

  private PendingConnection connectionFor(SymbolList symbols) {
    for (PendingConnection next = idle.take(); next != null; next = idle.take()) {
      if (next.suits(symbols)) {
        return next;
      }
      next.abort();
    }
    return connections.openInBackground();
  }

  private long heldSymbolBytes() {
    return open.values().stream()
        .map(OpenTransaction::symbols)
        .distinct()
        .mapToLong(symbols -> symbols.byteSize(0, symbols.size()))
        .sum();
  }
}
