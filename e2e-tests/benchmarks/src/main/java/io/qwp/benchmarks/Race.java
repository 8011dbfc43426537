package io.qwp.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs the contenders of one case and shape in turns. */
final class Race {
  private static final int GROWTH = 4;
  private static final Duration WARM_UP = Duration.ofSeconds(5);

  /** A peer that is this many times slower than the best one is not measured further. */
  private static final double HOPELESS_WHEN_WARMING = 2;

  private static final double HOPELESS_WHEN_TIMED = 1.3;

  private final Runs runs;
  private final BenchCase benchCase;
  private final Shape shape;

  private Race(Runs runs, BenchCase benchCase, Shape shape) {
    this.runs = runs;
    this.benchCase = benchCase;
    this.shape = shape;
  }

  static Result run(BenchServer server, BenchCase benchCase, Shape shape, int rounds, double scale)
      throws Exception {
    try (Runs runs = new Runs(server, benchCase, shape)) {
      return new Race(runs, benchCase, shape).run(rounds, (int) (benchCase.rows(shape) * scale));
    }
  }

  private Result run(int rounds, int rows) throws Exception {
    List<Contender> field = new ArrayList<>(benchCase.peers());
    field.removeIf(peer -> !peer.handles().test(shape));
    field.add(benchCase.ours());

    Map<String, Speed> warm = new LinkedHashMap<>();
    for (Contender contender : field) {
      warm.put(contender.name(), warmUp(contender, rows));
    }
    dropSlowPeers(field, warm, HOPELESS_WHEN_WARMING);

    Map<String, Speed> medians = play(field, rows, rounds);
    Speed ours = Objects.requireNonNull(medians.remove(benchCase.ours().name()));
    return Result.againstFastest(benchCase.name(), shape, rows, ours, medians);
  }

  /**
   * Gives each contender the same time to be compiled, and returns its last run. Runs grow to the
   * full size where that fits the time, as a short one never reaches a checkpoint or a row cap.
   */
  private Speed warmUp(Contender contender, int fullRows) throws Exception {
    int rows = fullRows / (GROWTH * GROWTH);
    Speed run = runs.measure(contender, rows);
    Instant end = Instant.now().plus(WARM_UP);
    do {
      if (rows < fullRows && rows * GROWTH / run.rowsPerSecond() < WARM_UP.toSeconds()) {
        rows = Math.min(fullRows, rows * GROWTH);
      }
      run = runs.measure(contender, rows);
    } while (Instant.now().isBefore(end));
    return runs.report(contender, "warm-up", run);
  }

  private Map<String, Speed> play(List<Contender> field, int rows, int rounds) throws Exception {
    Map<String, List<Speed>> timed = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Contender contender : field) {
        System.gc();
        Speed run = runs.report(contender, "timed", runs.measure(contender, rows));
        timed.computeIfAbsent(contender.name(), name -> new ArrayList<>()).add(run);
      }
      dropSlowPeers(field, medians(timed), HOPELESS_WHEN_TIMED);
    }
    timed.values().removeIf(measurements -> measurements.size() < rounds);
    return medians(timed);
  }

  private void dropSlowPeers(List<Contender> field, Map<String, Speed> last, double factor) {
    List<Contender> peers = field.stream().filter(benchCase.peers()::contains).toList();
    double bar = peers.stream().mapToDouble(peer -> speed(last, peer)).max().orElseThrow() / factor;
    field.removeIf(contender -> peers.contains(contender) && speed(last, contender) < bar);
  }

  private static Map<String, Speed> medians(Map<String, List<Speed>> timed) {
    Map<String, Speed> medians = new LinkedHashMap<>();
    timed.forEach((name, measurements) -> medians.put(name, Speed.median(measurements)));
    return medians;
  }

  private static double speed(Map<String, Speed> measurements, Contender contender) {
    return Objects.requireNonNull(measurements.get(contender.name())).rowsPerSecond();
  }
}
