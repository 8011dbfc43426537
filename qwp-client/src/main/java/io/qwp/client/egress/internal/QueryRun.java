package io.qwp.client.egress.internal;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.internal.messages.ServerMessage;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.Completion;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryException.Reason;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.internal.concurrent.Deadline;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One query from its request to its end, across failovers.
 *
 * <p>Whichever thread waits for something drives the query, in short steps under the lock. Between
 * steps it notices a cancel, a deadline or a closed client. The volatile fields are written under
 * the lock, and read without it by threads that must not wait.
 *
 * <p>The query has <em>ended</em> once it has a completion or a failure. After a deadline it stays
 * <em>on the server</em> beyond that, until {@link #drain()} has read the server's last message.
 */
final class QueryRun {
  private static final long STEP_MILLIS = 50;

  private final Query query;
  private final ConnectionSlot slot;
  private final Failover failover;
  private final long initialCredit;
  private final long timeoutMillis;
  private final long drainMillis;
  private final int maxBatchesAhead;
  private final Deadline deadline;

  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicReference<@Nullable QueryException> stop = new AtomicReference<>();
  private volatile @Nullable Execution execution;
  private volatile @Nullable Completion completion;
  private volatile @Nullable RuntimeException failure;

  private final Queue<ResultBatch> ahead = new ArrayDeque<>();
  private @Nullable List<ResultColumn> columns;
  private long creditDue;
  private boolean rowsWereRead;
  private boolean rowsWereDropped;
  private boolean restarted;

  QueryRun(Query query, QwpConfig config, ConnectionSlot slot) {
    this.query = query;
    this.slot = slot;
    this.failover = new Failover(query, config);
    this.initialCredit = query.initialCredit().orElse(config.get(Keys.INITIAL_CREDIT));
    this.timeoutMillis = query.timeoutMillis().orElse(config.get(Keys.QUERY_TIMEOUT_MS));
    this.drainMillis = config.get(Keys.QUERY_CLOSE_TIMEOUT_MS);
    this.maxBatchesAhead = config.get(Keys.BUFFER_POOL_SIZE);
    this.deadline = Deadline.afterMillis(timeoutMillis > 0 ? timeoutMillis : Long.MAX_VALUE);
  }

  /** Sends the request, connecting if need be. */
  void start() {
    stepUntil(() -> isOnServer() || hasEnded());
    if (!isOnServer()) {
      throwIfFailed();
    }
  }

  /** Returns the next batch with rows, or null once the query has completed. */
  @Nullable ResultBatch nextBatch() {
    locked(this::returnCredit);
    while (true) {
      ResultBatch batch = locked(this::takeOrStep);
      if (batch != null) {
        return batch;
      }
      if (locked(this::isExhausted)) {
        throwIfFailed();
        return null;
      }
    }
  }

  List<ResultColumn> columns() {
    stepUntil(() -> columns != null || hasEnded());
    List<ResultColumn> known = locked(() -> columns);
    if (known != null) {
      return known;
    }
    throwIfFailed();
    return List.of();
  }

  /** Waits for the query to end, reading up to {@code buffer_pool_size} batches ahead. */
  boolean awaitEnd(long waitMillis) {
    Deadline limit = Deadline.afterMillis(waitMillis);
    do {
      long stepMillis = Math.min(STEP_MILLIS, limit.remainingMillis());
      if (!tryStepAhead(stepMillis)) {
        Backoff.sleep(stepMillis, "waiting for a query to end");
      }
    } while (!hasEnded() && !limit.isExpired());
    return hasEnded();
  }

  @Nullable Completion completion() {
    return completion;
  }

  boolean hasEnded() {
    return completion != null || failure != null;
  }

  boolean isOnServer() {
    return execution != null;
  }

  void grantCredit(long bytes) {
    Execution current = execution;
    if (current != null) {
      current.grantCredit(bytes);
    }
  }

  void cancel() {
    requestStop(new QueryException(Reason.CANCELLED, "the query was cancelled"));
  }

  /** Gives up the rest of the result, and waits for the query to end. */
  void abandon() {
    if (!locked(this::isExhausted)) {
      requestStop(new QueryException(Reason.ABANDONED, "the result was closed before its end"));
      stepUntil(this::hasEnded);
      locked(this::applyStop);
    }
  }

  /** Waits until the connection is free for another query, or has been closed. */
  void drain() {
    stepUntil(() -> !isOnServer());
  }

  private void requestStop(QueryException reason) {
    stop.compareAndSet(null, reason);
    Execution current = execution;
    if (current != null) {
      current.cancel(drainMillis);
    }
  }

  private @Nullable ResultBatch takeOrStep() {
    applyStop();
    if (restarted) {
      restarted = false;
      query.restartListener().ifPresent(Runnable::run);
    }
    expireIfDue();
    ResultBatch batch = ahead.poll();
    if (batch != null) {
      rowsWereRead = true;
      creditDue += query.hasManualCredit() ? 0 : batch.wireSize();
    } else if (!hasEnded()) {
      step(STEP_MILLIS);
    }
    return batch;
  }

  private boolean isExhausted() {
    return hasEnded() && ahead.isEmpty() && !restarted;
  }

  private void returnCredit() {
    grantCredit(creditDue);
    creditDue = 0;
  }

  private boolean tryStepAhead(long waitMillis) {
    if (!lock.tryLock()) {
      return false;
    }
    try {
      if (hasEnded()) {
        return true;
      }
      applyStop();
      if (ahead.size() >= maxBatchesAhead) {
        expireIfDue();
        return hasEnded();
      }
      step(waitMillis);
      return true;
    } finally {
      lock.unlock();
    }
  }

  private void stepUntil(BooleanSupplier condition) {
    boolean met = false;
    while (!met) {
      met =
          locked(
              () -> {
                if (!condition.getAsBoolean()) {
                  step(STEP_MILLIS);
                }
                return condition.getAsBoolean();
              });
    }
  }

  /**
   * Makes one connection attempt or reads one message. Any exception becomes the query's failure.
   */
  private void step(long waitMillis) {
    long wait = hasEnded() ? waitMillis : Math.min(waitMillis, deadline.remainingMillis());
    try {
      if (slot.isClosed()) {
        throw QueryException.clientClosed();
      }
      if (Thread.interrupted()) {
        throw new QwpInterruptedException("waiting for a query", new InterruptedException());
      }
      applyStop();
      Execution current = execution;
      if (current != null) {
        receive(current, wait);
      } else if (!hasEnded() && failover.awaitSweep(wait)) {
        send();
      }
      expireIfDue();
    } catch (RuntimeException e) {
      breakOff(e);
    } catch (Error e) {
      // For example, the native zstd library failed to load. The message is lost, so the result
      // cannot continue.
      breakOff(new QwpException("the query was broken off by " + e, e));
      throw e;
    }
  }

  private void send() {
    try {
      execution = Execution.start(slot.connect(), query, initialCredit, timeoutMillis);
    } catch (ConnectFailedException e) {
      failover.afterFailedSweep(e);
    }
  }

  private void receive(Execution current, long waitMillis) {
    ServerMessage message;
    try {
      message = current.connection().receive(waitMillis);
    } catch (ConnectionClosedException | ProtocolException e) {
      connectionFailed(current, e);
      return;
    }
    if (message instanceof ServerMessage.Rows rows) {
      accept(rows.batch());
    } else if (message instanceof ServerMessage.ResultEnd end) {
      complete(new Completion(end.totalRows(), -1, Completion.RETURNED_ROWS));
    } else if (message instanceof ServerMessage.ExecDone done) {
      complete(new Completion(0, done.rowsAffected(), done.operationType()));
    } else if (message instanceof ServerMessage.QueryError error) {
      execution = null;
      QueryException stopped = stop.get();
      fail(stopped != null ? stopped : QueryException.of(error.status(), error.message()));
    }
    if (isOnServer() && current.isDrainOverdue()) {
      throw new QueryException(
          Reason.CANCEL_TIMEOUT,
          "the server did not end the query within %d ms (%s) of its cancel, so the connection was closed"
              .formatted(drainMillis, Keys.QUERY_CLOSE_TIMEOUT_MS),
          stop.get());
    }
  }

  private void accept(ResultBatch batch) {
    if (columns != null && !columns.equals(batch.columns()) && query.restartListener().isEmpty()) {
      throw new QueryException(
          Reason.CONNECTION_LOST, "after a failover the query returned other columns than before");
    }
    columns = batch.columns();
    if (batch.rowCount() == 0 || stop.get() != null) {
      drop(batch);
    } else {
      ahead.add(batch);
    }
  }

  private void complete(Completion outcome) {
    execution = null;
    QueryException stopped = stop.get();
    if (stopped != null && rowsWereDropped) {
      fail(stopped);
    } else if (failure == null) {
      completion = outcome;
    }
  }

  private void connectionFailed(Execution current, QwpException cause) {
    if (slot.isClosed()) {
      throw QueryException.clientClosed();
    }
    execution = null;
    current.connection().demote();
    slot.abort(cause);
    QueryException stopped = stop.get();
    if (stopped != null) {
      throw stopped;
    }
    failover.afterLostConnection(cause, rowsWereRead);
    ahead.forEach(ResultBatch::release);
    ahead.clear();
    creditDue = 0;
    restarted = true;
  }

  private void expireIfDue() {
    if (!hasEnded() && stop.get() == null && deadline.isExpired()) {
      QueryException timeout =
          new QueryException(
              Reason.TIMEOUT,
              "the query did not end within its timeout of %d ms (%s)"
                  .formatted(timeoutMillis, Keys.QUERY_TIMEOUT_MS));
      requestStop(timeout);
      fail(timeout);
      applyStop();
    }
  }

  /** Carries out a stop, which may have been requested while the request was still on its way. */
  private void applyStop() {
    QueryException stopped = stop.get();
    if (stopped == null) {
      return;
    }
    requestStop(stopped);
    returnCredit();
    while (!ahead.isEmpty()) {
      drop(ahead.remove());
    }
    if (!isOnServer() && (completion == null || rowsWereDropped)) {
      fail(stopped);
    }
  }

  private void drop(ResultBatch batch) {
    rowsWereDropped |= batch.rowCount() > 0;
    batch.release();
    grantCredit(batch.wireSize());
  }

  /** Fails the query, and aborts the connection if a result was still arriving on it. */
  private void breakOff(RuntimeException cause) {
    if (isOnServer()) {
      execution = null;
      slot.abort(cause instanceof QwpException known ? known : null);
    }
    fail(cause);
  }

  private void fail(RuntimeException cause) {
    if (failure == null) {
      failure = cause;
      completion = null;
    }
  }

  private void throwIfFailed() {
    RuntimeException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  private <T extends @Nullable Object> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }
}
