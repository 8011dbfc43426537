package io.qwp.suites.cluster;

import io.qwp.suites.cluster.Faults.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Runs the pipelines through faults, and checks what they stored. The seed decides the settings and
 * the order of the faults, but not the moment at which each meets the jobs.
 *
 * @param s3Port of the server that keeps checkpoints and logs, or 0 for a local directory
 */
record Chaos(long seed, int faults, String guarantee, int s3Port) {
  /** Short, so that a commit in doubt costs seconds and not minutes. */
  static final Duration IDLE_TIMEOUT = Duration.ofSeconds(6);

  Outcome run(Path directory, FlinkCluster.Jars jars) throws IOException {
    Random random = new Random(seed);
    List<String> serverFlags = serverFlags();
    Map<String, String> sinkOptions = sinkOptions();
    System.err.printf("server %s, sinks %s%n", serverFlags, sinkOptions);
    CheckpointStore store =
        s3Port == 0 ? CheckpointStore.local(directory) : CheckpointStore.s3(s3Port);
    try (Testbed bed = new Testbed(directory, jars, store, 2, serverFlags, sinkOptions)) {
      bed.start();
      // Faults are drawn without replacement, so that a long run has every kind equally often.
      List<Fault> deck = new ArrayList<>(new Faults(bed, random).all());
      if ("presto".equals(System.getProperty("qwp.s3.filesystem"))) {
        // Presto takes a SeaweedFS folder for a file, so a new job cannot find Flink's own state.
        deck.removeIf(fault -> fault.name().contains("rescale"));
      }
      for (int done = 0; done < faults; done++) {
        if (done % deck.size() == 0) {
          Collections.shuffle(deck, random);
        }
        Fault fault = deck.get(done % deck.size());
        System.err.printf(
            "%tT fault %d: %s%n", LocalTime.now(ZoneId.systemDefault()), done + 1, fault.name());
        fault.action().run();
        // Without this wait, the next fault hits the jobs while they are still recovering.
        if (random.nextInt(4) > 0) {
          bed.awaitProgress();
        }
      }
      Tally tally = bed.finish();
      return new Outcome("faults=" + faults + ' ' + tally, tally.isExact());
    }
  }

  private List<String> serverFlags() {
    // A low row cap cuts a checkpoint into several transactions.
    List<String> flags =
        new ArrayList<>(
            List.of("--max-uncommitted-rows=700", "--idle-timeout-ms=" + IDLE_TIMEOUT.toMillis()));
    if ((seed & 2) == 0) {
      flags.add("--profile=rollback");
    }
    return flags;
  }

  private Map<String, String> sinkOptions() {
    return Map.of(
        "sink.delivery-guarantee",
        guarantee,
        "sink.transaction-log.max-inline-size",
        (seed & 1) != 0 ? "0" : "4 mb");
  }
}
