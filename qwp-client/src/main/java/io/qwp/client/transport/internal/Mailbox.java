package io.qwp.client.transport.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.qwp.client.internal.concurrent.Daemons;
import io.qwp.client.transport.NotificationCounts;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes events to a listener in order, on a thread that exists only while events are pending.
 * Posting never blocks. If the listener falls behind, the oldest event is dropped and counted.
 */
public final class Mailbox<T> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);

  private final String name;
  private final @Nullable Consumer<? super T> listener;
  private final ThreadPoolExecutor executor;
  private final AtomicLong delivered = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();

  /** A mailbox with no listener discards its events uncounted. */
  public Mailbox(String name, int capacity, @Nullable Consumer<? super T> listener) {
    this.name = name;
    this.listener = listener;
    // The core size is 0, because a core thread would run the newest event before the queued
    // ones.
    executor =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            SECONDS,
            new LinkedBlockingQueue<>(capacity),
            task -> Daemons.newThread("qwp-" + name + "-listener", task),
            this::replaceOldest);
  }

  public boolean hasListener() {
    return listener != null;
  }

  public void post(T event) {
    if (hasListener()) {
      executor.execute(() -> deliverNow(event));
    }
  }

  public NotificationCounts counts() {
    return new NotificationCounts(delivered.get(), dropped.get());
  }

  /** Takes no more events. Those already posted are still delivered, and nothing waits for that. */
  @Override
  public void close() {
    executor.shutdown();
  }

  /** Calls the listener on this thread. */
  public void deliverNow(T event) {
    if (listener == null) {
      return;
    }
    try {
      listener.accept(event);
    } catch (RuntimeException e) {
      LOG.warn("The {} listener threw", name, e);
    } finally {
      delivered.incrementAndGet();
    }
  }

  private void replaceOldest(Runnable newest, ThreadPoolExecutor full) {
    if (full.isShutdown() || full.getQueue().poll() != null) {
      dropped.incrementAndGet();
    }
    if (!full.isShutdown()) {
      full.execute(newest);
    }
  }
}
