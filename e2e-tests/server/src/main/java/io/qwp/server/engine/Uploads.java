package io.qwp.server.engine;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Stands in for Enterprise's uploads to an object store, which go in windows. Thread-safe. */
public final class Uploads {
  private final long start = System.nanoTime();
  private final long windowNanos;
  private final AtomicLong endedEarly = new AtomicLong();

  Uploads(Duration window) {
    windowNanos = Math.max(1, window.toNanos());
  }

  /** Numbers the present window. What is committed in it is uploaded once the number has grown. */
  public long window() {
    return (System.nanoTime() - start) / windowNanos + endedEarly.get();
  }

  /** Uploads all that is committed, at once. */
  public void endWindow() {
    endedEarly.incrementAndGet();
  }
}
