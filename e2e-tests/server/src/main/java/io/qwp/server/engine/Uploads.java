package io.qwp.server.engine;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Simulates QuestDB Enterprise's uploads to an object store, which happen once per time window.
 * Thread-safe.
 */
public final class Uploads {
  private final long start = System.nanoTime();
  private final long windowNanos;
  private final AtomicLong endedEarly = new AtomicLong();

  Uploads(Duration window) {
    windowNanos = Math.max(1, window.toNanos());
  }

  /**
   * Returns the number of the current window. A commit counts as uploaded once the number is higher
   * than it was at the commit.
   */
  public long window() {
    return (System.nanoTime() - start) / windowNanos + endedEarly.get();
  }

  /** Uploads all that is committed, at once. */
  public void endWindow() {
    endedEarly.incrementAndGet();
  }
}
