package io.qwp.benchmarks;

import java.util.Comparator;
import java.util.Map;

/** One case in one shape: ours, and the peer with the most rows per second. */
record Result(
    String caseName, Shape shape, int rows, Measurement ours, String peerName, Measurement peer) {

  static Result againstFastest(
      String caseName, Shape shape, int rows, Measurement ours, Map<String, Measurement> peers) {
    Map.Entry<String, Measurement> fastest =
        peers.entrySet().stream()
            .max(Map.Entry.comparingByValue(Comparator.comparingDouble(Measurement::rowsPerSecond)))
            .orElseThrow();
    return new Result(caseName, shape, rows, ours, fastest.getKey(), fastest.getValue());
  }

  double speedRatio() {
    return ours.rowsPerSecond() / peer.rowsPerSecond();
  }

  double cpuRatio() {
    return peer.cpuNanosPerRow() / ours.cpuNanosPerRow();
  }
}
