package io.qwp.client.pool;

import java.util.List;

/** Closing, where one failure must not keep the rest open. */
final class Cleanup {
  private Cleanup() {}

  static void runAll(Runnable... steps) {
    runAll(List.of(steps));
  }

  /** Runs every step, then throws the first failure with the others suppressed. */
  static void runAll(List<Runnable> steps) {
    RuntimeException first = null;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException e) {
        if (first == null) {
          first = e;
        } else if (first != e) {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
