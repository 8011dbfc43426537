package io.qwp.client.table.write.internal.tables;

import io.qwp.client.table.schema.internal.WalStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Measures how long acknowledged transactions wait until QuestDB applies them, and delays a commit
 * while that is too long. The server acknowledges rows as soon as they are in its write-ahead log,
 * so without this back-pressure a fast writer grows that log until the disk is full.
 */
final class ApplyLag {
  static final Duration LIMIT = Duration.ofSeconds(30);

  /** Other writers may be the cause of the lag, and a checkpoint must not time out behind them. */
  static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private static final long POLL_MILLIS = 250;

  /** Records that a transaction was acknowledged but not applied at a certain time. */
  private record Sample(long nanos, long transaction) {}

  private final Map<String, Deque<Sample>> samples = new HashMap<>();
  private final LongSupplier nanoTime;
  private final LongConsumer sleep;

  ApplyLag(LongSupplier nanoTime, LongConsumer sleep) {
    this.nanoTime = nanoTime;
    this.sleep = sleep;
  }

  /**
   * Waits until the server has applied the transactions that are older than the limit now.
   *
   * @param status reads the state of the tables that are about to be written to, by name
   * @param report takes the longest lag among those tables, each time it is measured
   */
  void await(Supplier<Map<String, WalStatus>> status, Consumer<Duration> report) {
    long start = nanoTime.getAsLong();
    for (long now = start; ; now = nanoTime.getAsLong()) {
      long oldest = now;
      for (Map.Entry<String, WalStatus> table : status.get().entrySet()) {
        oldest = Math.min(oldest, oldestUnapplied(table.getKey(), table.getValue(), now));
      }
      report.accept(Duration.ofNanos(now - oldest));
      if (start - oldest <= LIMIT.toNanos() || now - start >= LONGEST_WAIT.toNanos()) {
        return;
      }
      sleep.accept(POLL_MILLIS);
    }
  }

  private long oldestUnapplied(String table, WalStatus status, long now) {
    Deque<Sample> waiting = samples.computeIfAbsent(table, name -> new ArrayDeque<>());
    // Transaction numbers start again when a table is replaced.
    waiting.removeIf(
        sample ->
            sample.transaction <= status.appliedTxn()
                || sample.transaction > status.committedTxn());
    long newest = waiting.isEmpty() ? status.appliedTxn() : waiting.getLast().transaction;
    if (status.committedTxn() > newest) {
      waiting.add(new Sample(now, status.committedTxn()));
    }
    if (waiting.isEmpty()) {
      samples.remove(table);
      return now;
    }
    return waiting.getFirst().nanos;
  }
}
