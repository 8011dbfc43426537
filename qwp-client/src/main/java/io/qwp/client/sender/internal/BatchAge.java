package io.qwp.client.sender.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.qwp.client.internal.concurrent.Daemons;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.LongSupplier;

/**
 * Tells, as rows are added, when a batch has reached {@code auto_flush_interval}. Reading the clock
 * for every row would add about a third to the cost of writing a small one. So after a batch's
 * first few rows, the clock is read only once a timer has fired. One timer serves many batches,
 * since each is due later than the one before.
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
