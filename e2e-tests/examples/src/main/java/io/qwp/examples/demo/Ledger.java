package io.qwp.examples.demo;

import java.util.List;
import java.util.stream.LongStream;

/**
 * Records what a pipeline wrote and read. The state is static because pipelines copy their
 * functions, which all run in this JVM.
 */
final class Ledger {
  private static volatile int position;
  private static volatile boolean failed;
  private static volatile long firstRowNanos;
  private static LongStream.Builder fingerprints = LongStream.builder();

  static final class FailureOnPurpose extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    FailureOnPurpose() {
      super("the demo's failure, on purpose");
    }
  }

  private Ledger() {}

  static int failureIndex(List<Trade> trades) {
    return (int) (trades.size() * 2L / 3);
  }

  static synchronized void reset() {
    position = 0;
    failed = false;
    firstRowNanos = 0;
    fingerprints = LongStream.builder();
  }

  /**
   * Returns the next trade to write. The first call that is two thirds of the way through throws.
   */
  static Trade next(List<Trade> trades, int index) {
    startClock();
    if (index == failureIndex(trades) && !failed) {
      failed = true;
      System.out.printf("  failing the job on purpose at row %,d%n", index + 1);
      throw new FailureOnPurpose();
    }
    position = index + 1;
    return trades.get(index);
  }

  static synchronized void readBack(Trade trade) {
    startClock();
    fingerprints.add(trade.fingerprint());
  }

  static synchronized long[] readFingerprints() {
    return fingerprints.build().toArray();
  }

  static int position() {
    return position;
  }

  /** Returns the time since the first row, which leaves out the start-up of the cluster. */
  static double secondsSinceFirstRow() {
    return (System.nanoTime() - firstRowNanos) / 1e9;
  }

  private static void startClock() {
    if (firstRowNanos == 0) {
      firstRowNanos = System.nanoTime();
    }
  }
}
