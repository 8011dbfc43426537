package io.qwp.client.table.write.internal.link;

import io.qwp.client.codec.SymbolList;
import io.qwp.client.ingress.IngressConnection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** A connection that is opened in the background, so that the writer need not wait for it. */
final class PendingConnection {
  private final CompletableFuture<IngressConnection> result = new CompletableFuture<>();
  private final Future<?> attempt;

  PendingConnection(IngressConnection ready) {
    result.complete(ready);
    attempt = result;
  }

  PendingConnection(Supplier<IngressConnection> opener, Function<Runnable, Future<?>> background) {
    attempt = background.apply(() -> connect(opener));
  }

  private void connect(Supplier<IngressConnection> opener) {
    try {
      IngressConnection connection = opener.get();
      if (!result.complete(connection)) {
        connection.abort();
      }
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
  }

  boolean isDone() {
    return result.isDone();
  }

  /** Whether the connection can carry a transaction that uses this symbol dictionary. */
  boolean suits(SymbolList symbols) {
    if (!result.isDone()) {
      return true;
    }
    return !result.isCompletedExceptionally()
        && result.join().isOpen()
        && result.join().accepts(symbols);
  }

  /** Waits for the connection, or throws why there is none. */
  IngressConnection await(Duration timeout) {
    return Futures.await(result, timeout, "connect");
  }

  /** Resets the connection, so that the server reads no more of what is in flight. */
  void abort() {
    if (result.cancel(false)) {
      attempt.cancel(true);
    } else if (!result.isCompletedExceptionally()) {
      result.join().abort();
    }
  }
}
