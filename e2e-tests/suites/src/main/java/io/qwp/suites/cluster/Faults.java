package io.qwp.suites.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.ProxiedFrame;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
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
    return List.of(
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
            "cut within a reply", () -> await(proxy.cutAfterReplyBytes(random.nextInt(50_000)))),
        new Fault("stall requests", () -> switchOn(proxy::stall)),
        new Fault("stall replies", () -> switchOn(proxy::holdReplies)),
        new Fault("abort checkpoints", () -> anyJob().abortCheckpoints(1 + random.nextInt(3))),
        new Fault("rescale through a savepoint", () -> rescale(Job::stop)),
        new Fault("cancel, and rescale from a checkpoint", () -> rescale(Job::cancel)));
  }

  private void end(Consumer<FlinkProcess> how) {
    FlinkProcess taskManager = cluster.busiestTaskManager();
    how.accept(taskManager);
    cluster.replace(taskManager);
  }

  /** The commit, which may have reached the server, is left for the restored job to repeat. */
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
