package io.qwp.client.sender.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.qwp.client.internal.concurrent.Daemons;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.LongSupplier;

/**
 * Tells, as rows are added, when a batch has reached its interval. Reading the clock costs about as
 * much as staging a row, so a batch past its first few rows reads it only after an alarm has rung.
 * One alarm serves many batches, since each falls due later than the one before.
 */
final class BatchAge implements AutoCloseable {
  private static final int ROWS_WITHOUT_ALARM = 16;

  private final long intervalNanos;
  private final LongSupplier nanoClock;
  private final ScheduledThreadPoolExecutor alarms =
      new ScheduledThreadPoolExecutor(1, task -> Daemons.newThread("qwp-flush-alarm", task));
  private volatile boolean alarmPending;
  private long firstRowNanos;

  BatchAge(long intervalNanos, LongSupplier nanoClock) {
    this.intervalNanos = intervalNanos;
    this.nanoClock = nanoClock;
    alarms.setKeepAliveTime(1, SECONDS);
    alarms.allowCoreThreadTimeOut(true);
  }

  /** Call after each row, with the number of rows in the batch. */
  boolean isOver(int rows) {
    return intervalNanos > 0 && (rows <= ROWS_WITHOUT_ALARM || !alarmPending) && readClock(rows);
  }

  @Override
  public void close() {
    alarms.shutdownNow();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Clearing a flag cannot fail.
  private boolean readClock(int rows) {
    long now = nanoClock.getAsLong();
    if (rows == 1) {
      firstRowNanos = now;
    }
    long remaining = intervalNanos - (now - firstRowNanos);
    if (remaining > 0 && rows > ROWS_WITHOUT_ALARM) {
      alarmPending = true;
      alarms.schedule(() -> alarmPending = false, remaining, NANOSECONDS);
    }
    return remaining <= 0;
  }
}
