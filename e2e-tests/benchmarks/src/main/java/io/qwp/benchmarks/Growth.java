package io.qwp.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** Shows whether our time per row and our heap stay level at ten times the rows. */
final class Growth {
  private static final int FACTOR = 10;
  private static final long SAMPLE_MILLIS = 200;

  private Growth() {}

  static void print(BenchServer server, BenchCase benchCase, Shape shape) throws Exception {
    int rows = benchCase.rows(shape) / 3;
    try (Runs runs = new Runs(server, benchCase, shape)) {
      for (int warmUp = 0; warmUp < 3; warmUp++) {
        runs.measure(benchCase.ours(), rows);
      }
      for (int size : List.of(rows, FACTOR * rows)) {
        Speed run = runs.measure(benchCase.ours(), size);
        System.out.printf(
            Locale.ROOT,
            "%-14s %-7s %,11d rows: %,6.0f ns a row, %,6.0f of CPU, at most %,d MB of live heap%n",
            benchCase.name(),
            shape,
            size,
            1e9 / run.rowsPerSecond(),
            run.cpuNanosPerRow(),
            peakHeap(runs, benchCase.ours(), size) >> 20);
      }
    }
  }

  /** Takes a run of its own, since collecting all garbage again and again spoils the timing. */
  @SuppressWarnings("FutureReturnValueIgnored") // Sampling ends with its executor.
  private static long peakHeap(Runs runs, Contender ours, int rows) throws Exception {
    LongAccumulator peak = new LongAccumulator(Math::max, 0);
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    sampler.scheduleWithFixedDelay(
        () -> peak.accumulate(liveHeap()), 0, SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
    try {
      runs.measure(ours, rows);
    } finally {
      sampler.shutdownNow();
    }
    return peak.get();
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
