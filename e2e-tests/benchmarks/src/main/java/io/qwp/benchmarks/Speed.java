package io.qwp.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The speed of one run, or the medians of several.
 *
 * @param writeAmplification how many rows the server wrote to disk for each one, at the 90th
 *     percentile of its commits; 0 for a read
 */
record Speed(
    double rowsPerSecond,
    double cpuNanosPerRow,
    double serverCpuNanosPerRow,
    double writeAmplification) {
  Speed withWriteAmplification(double amplification) {
    return new Speed(rowsPerSecond, cpuNanosPerRow, serverCpuNanosPerRow, amplification);
  }

  static Speed median(List<Speed> runs) {
    return new Speed(
        median(runs, Speed::rowsPerSecond),
        median(runs, Speed::cpuNanosPerRow),
        median(runs, Speed::serverCpuNanosPerRow),
        median(runs, Speed::writeAmplification));
  }

  private static double median(List<Speed> runs, ToDoubleFunction<Speed> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
  }
}
