package io.qwp.suites.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.qwp.testkit.DirectoryCopy;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.ProxiedFrame;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** What can be done to a testbed. A fault returns once it has happened and has been lifted. */
final class Faults {
  record Fault(String name, Runnable action) {}

  private final Testbed bed;
  private final FlinkCluster cluster;
  private final FaultProxy proxy;
  private final Random random;

  Faults(Testbed bed, Random random) {
    this.bed = bed;
    this.random = random;
    cluster = bed.cluster();
    proxy = bed.proxy();
  }

  List<Fault> all() {
    List<Fault> faults =
        new ArrayList<>(
            List.of(
                new Fault("kill a TaskManager", () -> end(FlinkProcess::kill)),
                new Fault("kill a TaskManager in a commit", this::killInCommit),
                new Fault("restart a TaskManager", () -> end(FlinkProcess::stop)),
                new Fault("pause a TaskManager", () -> pause(cluster.busiestTaskManager().pid())),
                new Fault("pause a TaskManager past a failover", this::pausePastFailover),
                new Fault("kill the server", () -> bed.server().restart()),
                new Fault("restart the server", this::restartServer),
                new Fault("pause the server", () -> pause(bed.server().pid())),
                new Fault("cut all connections", proxy::cut),
                new Fault("reset all connections", proxy::reset),
                new Fault("lose a commit", () -> await(proxy.cutBefore(ProxiedFrame::isCommit))),
                new Fault("lose a commit's reply", () -> await(proxy.dropNextCommitReply())),
                new Fault(
                    "cut within a reply",
                    () -> await(proxy.cutAfterReplyBytes(random.nextInt(50_000)))),
                new Fault("stall requests", () -> switchOn(proxy::stall)),
                new Fault("stall replies", () -> switchOn(proxy::holdReplies)),
                new Fault("deliver a commit late", () -> deliverLate(() -> {})),
                new Fault(
                    "deliver a dead TaskManager's commit late",
                    () -> deliverLate(() -> end(FlinkProcess::kill))),
                new Fault("lose the server's last commits", this::loseTail),
                new Fault("rescale through a savepoint", () -> rescale(Job::stop)),
                new Fault("cancel, and rescale from a checkpoint", () -> rescale(Job::cancel))));
    if (cluster.hasLocalCheckpoints()) {
      faults.add(
          new Fault("abort checkpoints", () -> anyJob().abortCheckpoints(1 + random.nextInt(3))));
    }
    return faults;
  }

  /**
   * The commit reaches the server before or after its idle timeout. It is one of a plain table, as
   * a late upsert can put back an older value.
   */
  private void deliverLate(Runnable meanwhile) {
    Set<Integer> plain = ConcurrentHashMap.newKeySet();
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    await(
        proxy.deliverLate(
            frame -> {
              if (frame.isDeferred()
                  && new String(frame.payload(), StandardCharsets.ISO_8859_1)
                      .contains(Pipeline.APPEND.table())) {
                plain.add(frame.connection());
              }
              return frame.isCommit() && plain.contains(frame.connection());
            },
            release));
    long delay = random.nextLong(3 * Chaos.IDLE_TIMEOUT.toMillis() / 2);
    CompletableFuture<Boolean> delivered = release.completeOnTimeout(true, delay, MILLISECONDS);
    meanwhile.run();
    delivered.join();
  }

  /** The server comes back with an earlier copy of its files. Only the jobs write in between. */
  private void loseTail() {
    Job append = bed.jobs().get(0);
    proxy.stall(true);
    linger();
    bed.feed()
        .whilePaused(
            () -> {
              long before = bed.progress(append);
              List<DirectoryCopy> copy = new ArrayList<>();
              Commands.whilePaused(
                  bed.server().pid(), () -> copy.add(DirectoryCopy.of(bed.server().directory())));
              proxy.stall(false);
              Wait.atMost(Duration.ofSeconds(10), () -> bed.progress(append) > before);
              linger();
              bed.server().kill();
              copy.get(0).putBack();
              bed.server().restart();
            });
  }

  private void end(Consumer<FlinkProcess> how) {
    FlinkProcess taskManager = cluster.busiestTaskManager();
    how.accept(taskManager);
    cluster.replace(taskManager);
  }

  /** The commit, which may have reached the server, is left for the restored job to settle. */
  private void killInCommit() {
    end(
        taskManager -> {
          proxy.refuse(true);
          proxy.holdReplies(random.nextBoolean());
          linger();
          proxy.reset();
          linger();
          taskManager.kill();
          proxy.heal();
        });
  }

  /** The old tasks wake up beside their successors, and believe that they may still commit. */
  private void pausePastFailover() {
    FlinkProcess taskManager = cluster.busiestTaskManager();
    Commands.whilePaused(
        taskManager.pid(),
        () -> {
          Wait.until("the TaskManager is given up", () -> !cluster.isRegistered(taskManager));
          bed.awaitProgress();
        });
  }

  private void restartServer() {
    bed.server().stop();
    bed.server().restart();
  }

  private void rescale(Consumer<Job> end) {
    Job job = anyJob();
    end.accept(job);
    job.submit(1 + random.nextInt(3));
  }

  private void pause(long pid) {
    Commands.whilePaused(pid, this::linger);
  }

  private void switchOn(Consumer<Boolean> fault) {
    fault.accept(true);
    linger();
    fault.accept(false);
  }

  private Job anyJob() {
    return bed.jobs().get(random.nextInt(bed.jobs().size()));
  }

  /** Lets a fault last for one to four checkpoint intervals. */
  private void linger() {
    LockSupport.parkNanos(MILLISECONDS.toNanos(500 + random.nextInt(1500)));
  }

  private static void await(CompletableFuture<Void> trap) {
    Wait.until("the proxy's fault has happened", trap::isDone);
  }
}
