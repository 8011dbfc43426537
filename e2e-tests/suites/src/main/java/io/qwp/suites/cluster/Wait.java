package io.qwp.suites.cluster;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for conditions, with a limit that only a hang reaches. */
final class Wait {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(150);

  private Wait() {}

  /** Fails if the condition does not come true. */
  static void until(String what, Callable<Boolean> condition) {
    if (!atMost(LIMIT, condition)) {
      throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s in vain until " + what);
    }
  }

  /** Returns whether the condition came true in time. */
  static boolean atMost(Duration limit, Callable<Boolean> condition) {
    try {
      Awaitility.await()
          .pollInSameThread()
          .dontCatchUncaughtExceptions()
          .pollDelay(Duration.ZERO)
          .pollInterval(POLL)
          .atMost(limit)
          .until(condition);
      return true;
    } catch (ConditionTimeoutException late) {
      return false;
    }
  }
}
