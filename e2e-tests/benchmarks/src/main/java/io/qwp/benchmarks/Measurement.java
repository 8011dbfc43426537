package io.qwp.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The speed of one run, or the medians of several. */
record Measurement(double rowsPerSecond, double cpuNanosPerRow, double serverCpuNanosPerRow) {

  static Measurement median(List<Measurement> runs) {
    return new Measurement(
        median(runs, Measurement::rowsPerSecond),
        median(runs, Measurement::cpuNanosPerRow),
        median(runs, Measurement::serverCpuNanosPerRow));
  }

  private static double median(List<Measurement> runs, ToDoubleFunction<Measurement> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
  }
}
