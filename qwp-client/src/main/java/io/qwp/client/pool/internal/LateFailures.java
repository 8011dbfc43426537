package io.qwp.client.pool.internal;

import io.qwp.client.error.QwpException;
import io.qwp.client.types.UndeliveredRow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the rows that a pool's senders failed to deliver after their leases had ended. Thread-safe.
 */
public final class LateFailures {
  private static final Logger LOG = LoggerFactory.getLogger(LateFailures.class);

  /** An application that never collects them must not run out of memory. */
  private static final int MAX_ROWS = 1_000_000;

  private static final int MAX_FAILURES = 10_000;

  private final boolean hasListener;
  private final Deque<QwpException> failures = new ArrayDeque<>();
  private long rows;

  /** If there is an error listener, each failure has already been reported to the application. */
  public LateFailures(boolean hasListener) {
    this.hasListener = hasListener;
  }

  public synchronized void add(QwpException failure) {
    failures.add(failure);
    rows += failure.undeliveredRows().size();
    while (failures.size() > MAX_FAILURES || (rows > MAX_ROWS && failures.size() > 1)) {
      int forgotten = failures.remove().undeliveredRows().size();
      rows -= forgotten;
      if (!hasListener) {
        LOG.error("Forgetting {} rows that takeUndeliveredRows() never collected", forgotten);
      }
    }
  }

  public synchronized List<UndeliveredRow> take() {
    List<UndeliveredRow> taken =
        failures.stream().flatMap(failure -> failure.undeliveredRows().stream()).toList();
    failures.clear();
    rows = 0;
    return taken;
  }

  /**
   * Runs the pool's close. It throws with the kept rows if the close fails, or if they were never
   * reported or collected.
   */
  public void closing(Runnable close) {
    try {
      close.run();
    } catch (QwpException e) {
      e.handBack(take());
      throw e;
    }
    QwpException first = first();
    if (first != null && !hasListener) {
      QwpException unheard =
          new QwpException("rows failed after their leases had ended: " + first.causeText(), first);
      unheard.handBack(take());
      throw unheard;
    }
  }

  private synchronized @Nullable QwpException first() {
    return failures.peek();
  }
}
