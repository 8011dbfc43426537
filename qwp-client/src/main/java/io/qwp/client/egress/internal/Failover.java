package io.qwp.client.egress.internal;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryException;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.internal.concurrent.Deadline;
import org.jspecify.annotations.Nullable;

/** Decides whether and when one query is sent again. Its limits count from the first failure. */
final class Failover {
  private static final int MESSAGE_TOO_BIG = 1009;

  private final Query query;
  private final QwpConfig config;
  private @Nullable Backoff backoff;
  private Deadline nextSweep = Deadline.afterMillis(0);

  Failover(Query query, QwpConfig config) {
    this.query = query;
    this.config = config;
  }

  /** Schedules another connection attempt after all endpoints failed, or throws the failure. */
  void afterFailedSweep(QwpException failure) {
    if (!isEnabled() || !failure.isRetryable() || !planSweep()) {
      throw failure;
    }
  }

  /**
   * Schedules a reconnect after the connection failed during the query, or throws if the query must
   * not run again.
   */
  void afterLostConnection(QwpException failure, boolean rowsWereRead) {
    boolean restartable = query.restartListener().isPresent();
    if (failure instanceof ConnectionClosedException closed
        && closed.closeCode() == MESSAGE_TOO_BIG) {
      throw new QueryException(
          QueryException.Reason.REJECTED,
          "the SQL and its binds are larger than the server's http.recv.buffer.size",
          failure);
    } else if (!restartable && query.mayWrite()) {
      throw lost(failure, "the statement may or may not have run, so it was not sent again");
    } else if (!isEnabled()) {
      throw lost(failure, "failover is off");
    } else if (!restartable && rowsWereRead) {
      throw lost(
          failure,
          "a second run would repeat rows that were already read;"
              + " Query.withRestartListener allows that");
    } else if (backoff == null) {
      backoff = Backoff.forFailover(config);
    } else if (!planSweep()) {
      throw lost(failure, "the failover_ limits are spent");
    }
  }

  /**
   * Waits for at most {@code waitMillis}, and returns whether the next connection attempt is due.
   */
  boolean awaitSweep(long waitMillis) {
    if (nextSweep.isExpired()) {
      return true;
    }
    Backoff.sleep(Math.min(waitMillis, nextSweep.remainingMillis()), "waiting to reconnect");
    return false;
  }

  private boolean isEnabled() {
    return query.allowsFailover() && config.get(Keys.FAILOVER);
  }

  private boolean planSweep() {
    if (backoff == null) {
      backoff = Backoff.forFailover(config);
    }
    long delayMillis = backoff.nextDelayMillis();
    nextSweep = Deadline.afterMillis(Math.max(delayMillis, 0));
    return delayMillis >= 0;
  }

  /** Malformed bytes keep their own exception, so that they can be told from an outage. */
  private static QwpException lost(QwpException failure, String consequence) {
    if (!(failure instanceof ConnectionClosedException)) {
      return failure;
    }
    return new QueryException(
        QueryException.Reason.CONNECTION_LOST,
        "the connection ended during the query (%s); %s"
            .formatted(failure.getMessage(), consequence),
        failure);
  }
}
