package io.qwp.server.net;

import io.netty.channel.EventLoop;
import io.netty.channel.SelectStrategy;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.IntSupplier;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.questdb.std.str.Path;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Gives each connection its own event loop. The engine can then be called directly from the loop,
 * and a slow call blocks no other connection. Thread-safe.
 */
public final class ConnectionThreads implements AutoCloseable {
  private static final long POLL_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

  private final ThreadFactory threads = new DefaultThreadFactory("qwp-server", true);
  private final List<EventLoop> all = new ArrayList<>();
  private final Deque<EventLoop> idle = new ArrayDeque<>();

  public synchronized EventLoop borrow() {
    if (!idle.isEmpty()) {
      return idle.pop();
    }
    ThreadFactory cleaning = task -> threads.newThread(() -> runAndClean(task));
    EventLoop loop =
        new SingleThreadIoEventLoop(
            null,
            cleaning,
            NioIoHandler.newFactory(
                SelectorProvider.provider(), () -> ConnectionThreads::pollBeforeSleeping));
    all.add(loop);
    return loop;
  }

  synchronized void giveBack(EventLoop loop) {
    idle.push(loop);
  }

  /** Closes the channels of all loops, and waits until their handlers have run. */
  @Override
  public void close() {
    List<EventLoop> loops;
    synchronized (this) {
      loops = List.copyOf(all);
    }
    loops.stream()
        .map(loop -> loop.shutdownGracefully(0, 1, TimeUnit.MINUTES))
        .toList()
        .forEach(stopped -> stopped.awaitUninterruptibly());
  }

  /**
   * QuestDB's network workers keep polling for a while after a request, so a client's next request
   * does not have to wake a thread. These loops do the same, though for a much shorter time.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding only lets a client on the same core go first.
  private static int pollBeforeSleeping(IntSupplier poll, boolean hasTasks) throws Exception {
    long start = System.nanoTime();
    do {
      int ready = poll.get();
      if (ready > 0 || hasTasks) {
        return ready;
      }
      Thread.yield();
    } while (System.nanoTime() - start < POLL_NANOS);
    return SelectStrategy.SELECT;
  }

  private static void runAndClean(Runnable task) {
    try {
      task.run();
    } finally {
      Path.clearThreadLocals();
    }
  }
}
