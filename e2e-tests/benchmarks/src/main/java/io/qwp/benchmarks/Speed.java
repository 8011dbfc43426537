package io.qwp.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The speed of one run, or the medians of several. */
record Speed(double rowsPerSecond, double cpuNanosPerRow, double serverCpuNanosPerRow) {

  static Speed median(List<Speed> runs) {
    return new Speed(
        median(runs, Speed::rowsPerSecond),
        median(runs, Speed::cpuNanosPerRow),
        median(runs, Speed::serverCpuNanosPerRow));
  }

  private static double median(List<Speed> runs, ToDoubleFunction<Speed> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
  }
}
