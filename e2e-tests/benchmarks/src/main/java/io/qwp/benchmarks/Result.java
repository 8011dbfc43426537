package io.qwp.benchmarks;

import java.util.Comparator;
import java.util.Map;

/** One case in one shape: ours, and the peer with the most rows per second. */
record Result(String caseName, Shape shape, int rows, Speed ours, String peerName, Speed peer) {

  static Result againstFastest(
      String caseName, Shape shape, int rows, Speed ours, Map<String, Speed> peers) {
    Map.Entry<String, Speed> fastest =
        peers.entrySet().stream()
            .max(Map.Entry.comparingByValue(Comparator.comparingDouble(Speed::rowsPerSecond)))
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
