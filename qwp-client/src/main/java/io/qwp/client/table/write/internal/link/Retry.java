package io.qwp.client.table.write.internal.link;

import io.qwp.client.egress.QueryException;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Retries one operation during an outage, until the commit timeout passes without progress. */
public final class Retry {
  private static final Logger LOG = LoggerFactory.getLogger(Retry.class);
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  private final WriteSpec<?> spec;
  private final String what;
  private final Backoff backoff;
  private int failures;

  public Retry(WriteSpec<?> spec, String what, LongConsumer sleep) {
    this.spec = spec;
    this.what = what;
    // The first retry is immediate, since its usual cause is a connection that died while idle.
    backoff =
        new Backoff(FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS, 0, spec.commitTimeout().toMillis())
            .sleepingWith(millis -> sleep.accept(failures > 1 ? millis : 0));
  }

  public void run(Runnable attempt, Consumer<QwpException> beforeRetry) {
    get(
        () -> {
          attempt.run();
          return this;
        },
        beforeRetry);
  }

  <R> R get(Supplier<R> attempt, Consumer<QwpException> beforeRetry) {
    failures = 0;
    return backoff.retry(attempt, e -> prepareRetry(e, beforeRetry), this::timedOut);
  }

  private boolean prepareRetry(QwpException failure, Consumer<QwpException> beforeRetry) {
    if (!QueryException.isTransient(failure)) {
      return false;
    }
    if (++failures > 1 && Integer.bitCount(failures) == 1) {
      LOG.warn(
          "Attempt {} to {} failed, and is repeated: {}", failures, what, failure.getMessage());
    }
    beforeRetry.accept(failure);
    return true;
  }

  private QwpException timedOut(QwpException last) {
    return new QwpException(
        "Could not %s within %d ms (%s): %s"
            .formatted(
                what,
                spec.commitTimeout().toMillis(),
                spec.nameOf(Setting.COMMIT_TIMEOUT),
                last.getMessage()),
        last);
  }

  /** Starts the timeout again. */
  public void progressed() {
    backoff.reset();
  }
}
