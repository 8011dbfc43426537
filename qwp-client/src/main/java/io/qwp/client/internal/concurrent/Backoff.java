package io.qwp.client.internal.concurrent;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The delays between the attempts of one outage. Each is random between zero and a ceiling that
 * doubles, so that clients which failed together do not return together. Not thread-safe.
 */
public final class Backoff {
  private final long initialMillis;
  private final long maxMillis;
  private final int maxAttempts;
  private final long maxDurationMillis;

  private LongConsumer sleeper = millis -> sleep(millis, "waiting to retry");
  private long ceilingMillis;
  private long failures;
  private @Nullable Deadline deadline;

  /**
   * Starts with a full budget.
   *
   * @param maxAttempts how many attempts may fail, the first included; 0 is no limit
   * @param maxDurationMillis how long to go on after the first failure; 0 is no limit
   */
  public Backoff(long initialMillis, long maxMillis, int maxAttempts, long maxDurationMillis) {
    if (initialMillis <= 0 || maxMillis < initialMillis) {
      throw new IllegalArgumentException(
          "a backoff needs 0 < initial <= max, but has " + initialMillis + " and " + maxMillis);
    }
    this.initialMillis = initialMillis;
    this.maxMillis = maxMillis;
    this.maxAttempts = maxAttempts;
    this.maxDurationMillis = maxDurationMillis;
    this.ceilingMillis = initialMillis;
  }

  /** The delays that the {@code reconnect_} keys describe, within the given limits. */
  public static Backoff forReconnect(QwpConfig config, int maxAttempts, long maxDurationMillis) {
    long maxMillis = config.get(Keys.RECONNECT_MAX_BACKOFF_MILLIS);
    return new Backoff(
        Math.min(config.get(Keys.RECONNECT_INITIAL_BACKOFF_MILLIS), maxMillis),
        maxMillis,
        maxAttempts,
        maxDurationMillis);
  }

  /** The backoff that the {@code failover_} keys describe. */
  public static Backoff forFailover(QwpConfig config) {
    return new Backoff(
        config.get(Keys.FAILOVER_BACKOFF_INITIAL_MS),
        config.get(Keys.FAILOVER_BACKOFF_MAX_MS),
        config.get(Keys.FAILOVER_MAX_ATTEMPTS),
        config.get(Keys.FAILOVER_MAX_DURATION_MS));
  }

  /** Replaces the way in which this backoff sleeps, and returns it. */
  public Backoff sleepingWith(LongConsumer millis) {
    sleeper = millis;
    return this;
  }

  /** Counts a failed attempt and gives the delay before the next, or -1 if the budget is spent. */
  public long nextDelayMillis() {
    if (deadline == null) {
      deadline = Deadline.afterMillis(maxDurationMillis == 0 ? Long.MAX_VALUE : maxDurationMillis);
    }
    failures++;
    if ((maxAttempts > 0 && failures >= maxAttempts) || deadline.isExpired()) {
      return -1;
    }
    long delay = ThreadLocalRandom.current().nextLong(ceilingMillis) + 1;
    ceilingMillis = ceilingMillis > maxMillis / 2 ? maxMillis : ceilingMillis * 2;
    return Math.min(delay, deadline.remainingMillis());
  }

  /** Counts a failed attempt and sleeps until the next, or returns false if the budget is spent. */
  public boolean pause() {
    long delay = nextDelayMillis();
    if (delay >= 0) {
      sleeper.accept(delay);
    }
    return delay >= 0;
  }

  /**
   * Runs an attempt, and repeats it after a pause for as long as it fails in a retryable way. The
   * last failure is thrown once the limits are reached.
   */
  public <R> R retry(Supplier<R> attempt, Predicate<QwpException> isRetryable) {
    return retry(attempt, isRetryable, UnaryOperator.identity());
  }

  /** As the other {@code retry}, with a function that explains that the limits were reached. */
  public <R> R retry(
      Supplier<R> attempt,
      Predicate<QwpException> isRetryable,
      UnaryOperator<QwpException> whenExhausted) {
    while (true) {
      try {
        return attempt.get();
      } catch (QwpException e) {
        if (!isRetryable.test(e)) {
          throw e;
        } else if (!pause()) {
          throw whenExhausted.apply(e);
        }
      }
    }
  }

  /** Sleeps, and throws the client's own exception for an interrupt. */
  public static void sleep(long millis, String activity) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException(activity, e);
    }
  }

  /** Ends the outage: the next failure starts a new budget. */
  public void reset() {
    ceilingMillis = initialMillis;
    extend();
  }

  /** Starts the limits on attempts and time again, but keeps the current length of the delays. */
  public void extend() {
    failures = 0;
    deadline = null;
  }
}
