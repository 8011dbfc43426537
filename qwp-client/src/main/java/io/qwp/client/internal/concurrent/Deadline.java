package io.qwp.client.internal.concurrent;

import java.util.concurrent.TimeUnit;

/** A point in monotonic time. However far away it is, it never overflows into the past. */
public final class Deadline {
  private final long startNanos = System.nanoTime();
  private final long budgetNanos;

  private Deadline(long budgetNanos) {
    this.budgetNanos = budgetNanos;
  }

  /** A deadline that has already passed if {@code millis} is zero or less. */
  public static Deadline afterMillis(long millis) {
    return new Deadline(TimeUnit.MILLISECONDS.toNanos(Math.max(0, millis)));
  }

  /** Zero once the deadline has passed. */
  public long remainingNanos() {
    return Math.max(0, budgetNanos - (System.nanoTime() - startNanos));
  }

  /** Rounded up, so that it is zero only once the deadline has passed. */
  public long remainingMillis() {
    long nanos = remainingNanos();
    return nanos == 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(nanos - 1) + 1;
  }

  public boolean isExpired() {
    return remainingNanos() == 0;
  }
}
