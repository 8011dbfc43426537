package io.qwp.client.pool.internal;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.internal.QuerySession;
import io.qwp.client.internal.concurrent.Daemons;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.client.sender.internal.SenderSession;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two pools behind a client, and the thread that closes their idle sessions. Thread-safe. */
public final class SessionPools implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SessionPools.class);
  private static final long MAX_CLOSE_WAIT_MILLIS = 5000;

  private final SenderMembers senderMembers;
  private final Pool<SenderSession> senders;
  private final Pool<QuerySession> queries;
  private final long closeWaitMillis;
  private final ScheduledExecutorService housekeeper =
      Executors.newSingleThreadScheduledExecutor(
          task -> Daemons.newThread("qwp-pool-housekeeper", task));

  /** Creates the pools without connecting. */
  public SessionPools(SenderMembers senderMembers, QueryMembers queryMembers) {
    QwpConfig ingress = senderMembers.config();
    QwpConfig egress = queryMembers.config();
    this.senderMembers = senderMembers;
    senders =
        new Pool<>(
            senderMembers, PoolLimits.of(ingress, Keys.SENDER_POOL_MIN, Keys.SENDER_POOL_MAX));
    queries =
        new Pool<>(queryMembers, PoolLimits.of(egress, Keys.QUERY_POOL_MIN, Keys.QUERY_POOL_MAX));
    closeWaitMillis = Math.min(ingress.get(Keys.ACQUIRE_TIMEOUT_MS), MAX_CLOSE_WAIT_MILLIS);
    keepHouse(senders, ingress.get(Keys.HOUSEKEEPER_INTERVAL_MS));
    keepHouse(queries, egress.get(Keys.HOUSEKEEPER_INTERVAL_MS));
  }

  /** Opens each pool's minimum. What opened before a failure stays open. */
  public void connect() {
    senderMembers.startDrainer();
    senders.fill();
    queries.fill();
  }

  public Lease<SenderSession> borrowSender() {
    return new Lease<>(
        senders,
        SenderSession::release,
        session -> session.isReusable() || !senderMembers.isSettled(session));
  }

  public Lease<QuerySession> borrowQuery() {
    return new Lease<>(queries, QuerySession::abandonQuery, QuerySession::isConnected);
  }

  @Override
  public void close() {
    Deadline deadline = Deadline.afterMillis(closeWaitMillis);
    senders.stopLending();
    queries.stopLending();
    housekeeper.shutdown();
    Cleanup.runAll(
        senderMembers::stopDrainer,
        queries::closeBorrowed,
        queries::closeIdle,
        senders::closeIdle,
        () -> awaitBorrowers(deadline));
  }

  private void awaitBorrowers(Deadline deadline) {
    int late = senders.awaitEmpty(deadline);
    if (late > 0) {
      LOG.warn("{} senders are still borrowed; each will close when it is returned", late);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Reaping logs its own failures.
  private void keepHouse(Pool<?> pool, long intervalMillis) {
    housekeeper.scheduleWithFixedDelay(
        () -> pool.reap(System.nanoTime()), intervalMillis, intervalMillis, TimeUnit.MILLISECONDS);
  }
}
