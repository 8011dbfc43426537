package io.qwp.client.ingress;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds a sender's acknowledged sequence number, wakes the threads that wait for it, and records
 * the failure that stops the sender.
 */
final class AckTracker {
  private final LongPredicate isAbandoned;
  private final NavigableMap<Long, CompletableFuture<Long>> futures = new TreeMap<>();

  /**
   * The last frame that needs no more sending. Unlike the watermark, this includes frames that
   * recovery abandoned.
   */
  private long settled;

  private volatile long watermark;
  private volatile @Nullable QwpException failure;
  private volatile boolean failureRaised;

  AckTracker(long settled, LongPredicate isAbandoned) {
    this.isAbandoned = isAbandoned;
    this.settled = settled;
    watermark = lastKept(settled, -1);
  }

  long watermark() {
    return watermark;
  }

  /** The last frame up to {@code sequence} that was not abandoned, but no less than the floor. */
  long lastKept(long sequence, long floor) {
    long kept = sequence;
    while (kept > floor && isAbandoned.test(kept)) {
      kept--;
    }
    return kept;
  }

  /** Returns whether the watermark moved. */
  synchronized boolean advance(long sequence) {
    long kept = lastKept(sequence, settled);
    boolean moved = kept > settled;
    if (moved) {
      watermark = kept;
    }
    settled = sequence;
    NavigableMap<Long, CompletableFuture<Long>> done = futures.headMap(sequence, true);
    done.forEach((each, future) -> future.complete(each));
    done.clear();
    notifyAll();
    return moved;
  }

  /** Ends all waits with this failure, unless there has been one. */
  synchronized void fail(QwpException cause) {
    if (failure == null) {
      failure = cause;
      futures.values().forEach(future -> future.completeExceptionally(cause));
      futures.clear();
      notifyAll();
    }
  }

  @Nullable QwpException failure() {
    return failure;
  }

  /** Whether the failure has already been thrown to a caller. */
  boolean isFailureRaised() {
    return failureRaised;
  }

  void raiseFailure() {
    QwpException cause = failure;
    if (cause != null) {
      failureRaised = true;
      throw cause;
    }
  }

  /** Waits until the frame is acknowledged or abandoned. Returns false on a timeout. */
  synchronized boolean await(long sequence, Duration timeout) {
    long budget = NANOSECONDS.convert(timeout);
    long start = System.nanoTime();
    while (settled < sequence) {
      raiseFailure();
      long left = budget - (System.nanoTime() - start);
      if (budget <= 0 || left <= 0) {
        return false;
      }
      try {
        NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        throw new QwpInterruptedException("waiting for an acknowledgement", e);
      }
    }
    return true;
  }

  /**
   * Returns a future for the frame. It completes under this object's lock, so attach only
   * asynchronous stages to it.
   */
  synchronized CompletableFuture<Long> whenSettled(long sequence) {
    if (settled >= sequence) {
      return CompletableFuture.completedFuture(sequence);
    }
    QwpException cause = failure;
    return cause != null
        ? CompletableFuture.failedFuture(cause)
        : futures.computeIfAbsent(sequence, unused -> new CompletableFuture<>());
  }
}
