package io.qwp.benchmarks;

import io.qwp.benchmarks.BenchCase.Direction;
import io.qwp.benchmarks.client.ClientWrites;
import io.qwp.testkit.QwpServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs the contenders of one case and shape in turns, and checks each run's rows. */
final class Race {
  private static final Duration VISIBILITY_TIMEOUT = Duration.ofMinutes(2);
  private static final int GROWTH = 4;
  private static final Duration WARM_UP = Duration.ofSeconds(6);

  /** A peer this many times slower than the best one cannot turn out the fastest. */
  private static final double HOPELESS_WHEN_WARMING = 2;

  private static final double HOPELESS_WHEN_TIMED = 1.4;

  private final BenchServer server;
  private final BenchCase benchCase;
  private final Shape shape;

  /** The tables that readers share, with their checksums. */
  private final Map<String, Long> readTables = new LinkedHashMap<>();

  Race(BenchServer server, BenchCase benchCase, Shape shape) {
    this.server = server;
    this.benchCase = benchCase;
    this.shape = shape;
  }

  Result run(int rounds, double scale) throws Exception {
    shape.prepare();
    int rows = (int) (benchCase.rows(shape) * scale);
    List<Contender> field = new ArrayList<>(benchCase.peers());
    field.add(benchCase.ours());

    Map<String, Measurement> warm = new LinkedHashMap<>();
    for (Contender contender : field) {
      warm.put(contender.name(), warmUp(contender, rows));
    }
    dropSlowPeers(field, warm, HOPELESS_WHEN_WARMING);

    Map<String, Measurement> medians = play(field, rows, rounds);
    readTables.keySet().forEach(this::drop);
    Measurement ours = Objects.requireNonNull(medians.remove(benchCase.ours().name()));
    return Result.againstFastest(benchCase.name(), shape, rows, ours, medians);
  }

  /**
   * Gives each contender the same time to be compiled, and returns its last run. Runs grow to the
   * full size where that fits the time, as a short one never reaches a checkpoint or a row cap.
   */
  private Measurement warmUp(Contender contender, int fullRows) throws Exception {
    int rows = fullRows / (GROWTH * GROWTH);
    Measurement run = measure(contender, rows);
    Instant end = Instant.now().plus(WARM_UP);
    do {
      if (rows < fullRows && rows * GROWTH / run.rowsPerSecond() < WARM_UP.toSeconds()) {
        rows = Math.min(fullRows, rows * GROWTH);
      }
      run = measure(contender, rows);
    } while (Instant.now().isBefore(end));
    return report(contender, "warm-up", run);
  }

  private Map<String, Measurement> play(List<Contender> field, int rows, int rounds)
      throws Exception {
    Map<String, List<Measurement>> runs = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Contender contender : field) {
        System.gc();
        Measurement run = report(contender, "timed", measure(contender, rows));
        runs.computeIfAbsent(contender.name(), name -> new ArrayList<>()).add(run);
      }
      dropSlowPeers(field, medians(runs), HOPELESS_WHEN_TIMED);
    }
    runs.values().removeIf(measurements -> measurements.size() < rounds);
    return medians(runs);
  }

  private void dropSlowPeers(List<Contender> field, Map<String, Measurement> runs, double factor) {
    List<Contender> peers = field.stream().filter(benchCase.peers()::contains).toList();
    double bar = peers.stream().mapToDouble(peer -> speed(runs, peer)).max().orElseThrow() / factor;
    field.removeIf(contender -> peers.contains(contender) && speed(runs, contender) < bar);
  }

  private static Map<String, Measurement> medians(Map<String, List<Measurement>> runs) {
    Map<String, Measurement> medians = new LinkedHashMap<>();
    runs.forEach((name, measurements) -> medians.put(name, Measurement.median(measurements)));
    return medians;
  }

  private Measurement measure(Contender contender, int rows) throws Exception {
    return benchCase.direction() == Direction.WRITE
        ? write(contender, rows)
        : read(contender, rows);
  }

  private Measurement report(Contender contender, String phase, Measurement run) {
    System.err.printf(
        "%-12s %-8s %-7s %-16s %,11.0f rows/s %,7.0f ns/row, server %,7.0f%n",
        benchCase.name(),
        shape,
        phase,
        contender.name(),
        run.rowsPerSecond(),
        run.cpuNanosPerRow(),
        run.serverCpuNanosPerRow());
    return run;
  }

  private Measurement write(Contender writer, int rows) throws Exception {
    Trial trial = fill(writer.job(), rows, QwpServer.uniqueTable("written"));
    drop(trial.table());
    return trial.measurement();
  }

  private Measurement read(Contender reader, int rows) throws Exception {
    String table = "read_" + shape + "_" + rows;
    if (!readTables.containsKey(table)) {
      fill(ClientWrites::compiledWriter, rows, table);
      readTables.put(table, Checksum.expected(shape, rows));
    }
    Trial trial = Trial.open(server, shape, table, rows);
    reader.job().run(trial);
    if (!Objects.equals(trial.checksum(), readTables.get(table))) {
      throw new IllegalStateException(reader.name() + " did not read the rows that were written");
    }
    return trial.measurement();
  }

  /** Stops the clocks when queries see every row. */
  private Trial fill(Contender.Job writer, int rows, String table) throws Exception {
    Trial trial = Trial.open(server, shape, table, rows);
    writer.run(trial);
    Instant deadline = Instant.now().plus(VISIBILITY_TIMEOUT);
    long visible;
    while ((visible = server.sql().queryLong("SELECT count() FROM " + table)) != rows) {
      if (visible > rows || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException(table + " has " + visible + " rows, not " + rows);
      }
      Thread.sleep(10);
    }
    trial.stop();
    return trial;
  }

  private void drop(String table) {
    server.sql().execute("DROP TABLE " + table);
  }

  private static double speed(Map<String, Measurement> runs, Contender contender) {
    return Objects.requireNonNull(runs.get(contender.name())).rowsPerSecond();
  }
}
