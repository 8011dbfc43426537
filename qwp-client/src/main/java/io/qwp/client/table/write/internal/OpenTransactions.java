package io.qwp.client.table.write.internal;

import io.qwp.client.codec.SymbolList;
import io.qwp.client.ingress.IngressConnection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The transactions that a writer holds open for its committer, and connections for the next. */
final class OpenTransactions {
  private static final int MAX_IDLE_CONNECTIONS = 2;

  /** A connection holds on to its dictionary, so these must not pile up with the transactions. */
  private static final long MAX_HELD_SYMBOL_BYTES = 16 << 20;

  /** A transaction, by its log and its place in it. */
  record Key(String writerId, long sequence, int index) {}

  private final ServerLink link;
  private final int maxOpen;
  private final Map<Key, OpenTransaction> open = new ConcurrentHashMap<>();
  private final IdlePool<PendingConnection> idle;

  OpenTransactions(ServerLink link, int maxOpen) {
    this.link = link;
    this.maxOpen = maxOpen;
    idle = new IdlePool<>(Math.min(maxOpen, MAX_IDLE_CONNECTIONS), PendingConnection::abort);
  }

  void keepReady(IngressConnection connection) {
    idle.put(new PendingConnection(connection));
  }

  /** Opens a transaction without waiting, or returns null if it must wait in the log. */
  @Nullable OpenTransaction begin(Key key, SymbolList symbols) {
    open.values().removeIf(transaction -> !transaction.isOpen());
    if (open.size() >= maxOpen || heldSymbolBytes() > MAX_HELD_SYMBOL_BYTES) {
      return null;
    }
    OpenTransaction transaction = new OpenTransaction(link, connectionFor(symbols), symbols);
    open.put(key, transaction);
    if (idle.isEmpty() && open.size() < maxOpen) {
      idle.put(new PendingConnection(link));
    }
    return transaction;
  }

  /** True if the server acknowledged the commit. Otherwise it may or may not have happened. */
  boolean commit(Key key) {
    OpenTransaction transaction = open.remove(key);
    return transaction != null && recycle(transaction.commit());
  }

  /** Discards the rows if they are on the server. Returns whether they were. */
  boolean rollback(Key key) {
    OpenTransaction transaction = open.remove(key);
    if (transaction == null || !transaction.isOpen()) {
      return false;
    }
    recycle(transaction.rollback());
    return true;
  }

  void abortAll() {
    open.values().forEach(OpenTransaction::abort);
    open.clear();
    idle.clear();
  }

  /** Leaves the writer one connection. This is the one method that another thread may call. */
  void expireIdle() {
    idle.expire(open.isEmpty() ? 1 : 0);
  }

  private boolean recycle(@Nullable PendingConnection connection) {
    if (connection != null) {
      idle.put(connection);
    }
    return connection != null;
  }

  private PendingConnection connectionFor(SymbolList symbols) {
    for (PendingConnection next = idle.take(); next != null; next = idle.take()) {
      if (next.suits(symbols)) {
        return next;
      }
      next.abort();
    }
    return new PendingConnection(link);
  }

  private long heldSymbolBytes() {
    return open.values().stream()
        .map(OpenTransaction::symbols)
        .distinct()
        .mapToLong(symbols -> symbols.byteSize(0, symbols.size()))
        .sum();
  }
}
