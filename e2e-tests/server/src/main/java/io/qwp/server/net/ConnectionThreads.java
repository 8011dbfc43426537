package io.qwp.server.net;

import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.questdb.std.str.Path;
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
  private final ThreadFactory threads = new DefaultThreadFactory("qwp-server", true);
  private final List<EventLoop> all = new ArrayList<>();
  private final Deque<EventLoop> idle = new ArrayDeque<>();

  public synchronized EventLoop borrow() {
    if (!idle.isEmpty()) {
      return idle.pop();
    }
    ThreadFactory cleaning = task -> threads.newThread(() -> runAndClean(task));
    EventLoop loop = new SingleThreadIoEventLoop(null, cleaning, NioIoHandler.newFactory());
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

  private static void runAndClean(Runnable task) {
    try {
      task.run();
    } finally {
      Path.clearThreadLocals();
    }
  }
}
