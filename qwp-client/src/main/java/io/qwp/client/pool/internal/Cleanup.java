package io.qwp.client.pool.internal;

import io.qwp.client.internal.concurrent.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs several close steps, so that a failure in one does not leave the others open. */
final class Cleanup {
  private Cleanup() {}

  /** Runs every step, then throws the first failure with the others suppressed. */
  static void runAll(Runnable... steps) {
    List<RuntimeException> failures = new ArrayList<>();
    for (Runnable step : steps) {
      run(step, failures);
    }
    throwFirst(failures);
  }

  /**
   * Does the same on a thread for each step, so that their waits do not add up. An interrupt is
   * passed on to the steps, and they are still waited for.
   */
  static void runTogether(List<Runnable> steps) {
    List<RuntimeException> failures = new CopyOnWriteArrayList<>();
    List<Thread> threads =
        steps.stream()
            .map(step -> Daemons.newThread("qwp-pool-closer", () -> run(step, failures)))
            .toList();
    threads.forEach(Thread::start);
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
          threads.forEach(Thread::interrupt);
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    throwFirst(failures);
  }

  private static void run(Runnable step, List<RuntimeException> failures) {
    try {
      step.run();
    } catch (RuntimeException e) {
      failures.add(e);
    }
  }

  private static void throwFirst(List<RuntimeException> failures) {
    if (!failures.isEmpty()) {
      RuntimeException first = failures.get(0);
      failures.stream().distinct().skip(1).forEach(first::addSuppressed);
      throw first;
    }
  }
}
