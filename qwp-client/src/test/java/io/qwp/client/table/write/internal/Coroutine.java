package io.qwp.client.table.write.internal;

import io.qwp.client.internal.concurrent.Daemons;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Work on a thread of its own that runs only while its caller waits, so a seed fixes the order. */
final class Coroutine {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(task -> Daemons.newThread("coroutine", task));

  private final Semaphore mayRun = new Semaphore(0);
  private final Semaphore hasStopped = new Semaphore(0);
  private final CompletableFuture<Void> result = new CompletableFuture<>();

  Coroutine(Runnable work) {
    THREADS.execute(
        () -> {
          mayRun.acquireUninterruptibly();
          try {
            work.run();
            result.complete(null);
          } catch (RuntimeException | AssertionError e) {
            result.completeExceptionally(e);
          }
          hasStopped.release();
        });
  }

  /** Runs the work until it pauses or ends. Returns whether it ended, or throws what it threw. */
  boolean resume() {
    mayRun.release();
    hasStopped.acquireUninterruptibly();
    try {
      result.getNow(null);
    } catch (CompletionException e) {
      if (e.getCause() instanceof AssertionError error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    }
    return result.isDone();
  }

  /** Called by the work itself. */
  void pause() {
    hasStopped.release();
    mayRun.acquireUninterruptibly();
  }
}
