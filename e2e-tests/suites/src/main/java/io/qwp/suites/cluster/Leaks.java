package io.qwp.suites.cluster;

import io.qwp.testkit.FaultProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Restarts and resubmits the pipelines on one cluster, and checks that it ends as it began. The
 * start is measured after one job of each kind and one restart, as Flink sets up its own threads,
 * connections and buffers on first use. There is one TaskManager, because Flink keeps the
 * connections and buffers between two for later jobs.
 *
 * @param rounds how many restarts, and how many submissions
 */
record Leaks(int rounds) {
  private static final Duration SETTLING = Duration.ofMinutes(1);
  private static final Map<String, String> SINK_OPTIONS =
      Map.of(
          "sink.commit-timeout",
          "2 s",
          "sink.transaction-log.max-inline-size",
          "0",
          "sink.transaction-log.retention",
          "0 s",
          "sink.transaction-log.orphan-age",
          "1 h");

  Outcome run(Path directory, FlinkCluster.Jars jars) throws IOException {
    try (Testbed bed =
        new Testbed(
            directory,
            jars,
            CheckpointStore.local(directory),
            1,
            List.of("--idle-timeout-ms=" + Chaos.IDLE_TIMEOUT.toMillis()),
            SINK_OPTIONS)) {
      List<FlinkProcess> processes = bed.cluster().servers();
      bed.start();
      System.err.println("running: " + Footprint.of(processes));
      restartByOutage(bed.proxy(), bed.jobs().get(0));
      bed.awaitProgress();
      bed.jobs().forEach(Job::stop);
      Footprint start = Footprint.of(processes);
      System.err.println("start: " + start);
      bed.jobs().forEach(job -> job.submit(2));
      for (int round = 0; round < rounds; round++) {
        System.err.println("round " + (round + 1));
        bed.awaitProgress();
        Job job = bed.jobs().get(round % bed.jobs().size());
        if (round % 2 == 0) {
          job.stop();
        } else {
          job.cancel();
        }
        job.submit(2);
        restartByOutage(bed.proxy(), bed.jobs().get(0));
      }

      // A cancelled job's last log must stay until it is old: the next job cannot know that no
      // retained checkpoint holds it.
      bed.awaitProgress();
      bed.jobs().forEach(Job::stop);
      LogDirectory logs = new LogDirectory(bed.cluster().checkpointDirectory());
      long orphans = logs.count();
      logs.age(Duration.ofHours(2));
      bed.jobs().forEach(job -> job.submit(2));
      bed.awaitProgress();
      Tally tally = bed.finish();

      Wait.atMost(SETTLING, () -> Footprint.of(processes).isWithin(start));
      Footprint end = Footprint.of(processes);
      System.err.println("threads that were not there at the start: " + end.threadsBeyond(start));
      long left = logs.count();
      return new Outcome(
          "rounds=%d start: %s end: %s logs: orphans=%d left=%d %s"
              .formatted(rounds, start, end, orphans, left, tally),
          end.isWithin(start) && left == 0 && tally.isExact());
    }
  }

  /** The job fails in a commit, or while it connects. */
  private static void restartByOutage(FaultProxy proxy, Job job) {
    long before = job.lastRestart();
    proxy.refuse(true);
    proxy.reset();
    Wait.until("the job restarts", () -> job.lastRestart() > before);
    proxy.heal();
  }
}
