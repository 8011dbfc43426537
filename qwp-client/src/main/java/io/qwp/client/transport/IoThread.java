package io.qwp.client.transport;

import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.qwp.client.internal.concurrent.Daemons;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The event loop of one connection. It ends with the connection, and no other thread touches
 * Netty's channel or its thread-locals, so no thread or thread-local is left to pin a job's class
 * loader. For the same reason it is not in an event loop group, whose shutdown starts Netty's
 * global executor.
 */
final class IoThread {
  /** Far longer than a stopping loop needs, unless it is stuck in a name lookup. */
  private static final long EXIT_WAIT_MILLIS = 2000;

  private final EventLoop loop;
  private volatile @Nullable Thread thread;

  IoThread(String name) {
    loop =
        new SingleThreadIoEventLoop(
            null,
            (Runnable body) -> {
              Thread created = Daemons.newThread(name, body);
              thread = created;
              return created;
            },
            NioIoHandler.newFactory());
  }

  EventLoop loop() {
    return loop;
  }

  /** Returns false if the thread has ended. */
  boolean execute(Runnable task) {
    try {
      loop.execute(task);
      return true;
    } catch (RejectedExecutionException ended) {
      return false;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Callers wait for the thread itself.
  void schedule(Runnable task, long delayMillis) {
    loop.schedule(task, delayMillis, TimeUnit.MILLISECONDS);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Callers wait for the thread itself.
  void stop() {
    loop.shutdownGracefully(0, 0, TimeUnit.MILLISECONDS);
  }

  /** Waits for the thread to end, unless it is the caller. */
  void join(long timeoutMillis) throws InterruptedException {
    Thread running = thread;
    if (running != null && running != Thread.currentThread()) {
      running.join(timeoutMillis + EXIT_WAIT_MILLIS);
    }
  }

  /** Waits for a thread that was told to stop, even if the caller was interrupted earlier. */
  void awaitExit() {
    boolean interrupted = Thread.interrupted();
    try {
      join(0);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
