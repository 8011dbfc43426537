package io.qwp.client.ingress;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.qwp.client.codec.Frame;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.ingress.internal.Backlog;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.ingress.internal.RejectionSink;
import io.qwp.client.ingress.internal.RetryPolicy;
import io.qwp.client.ingress.internal.RowCap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replays a source over one connection after another, for as long as its policy allows. It runs on
 * the thread that calls it; {@link #wake} and {@link #stop} are for other threads.
 */
final class DeliveryLoop implements Backlog {
  private enum Until {
    STOPPED,
    ALL_SENT,
    ALL_ACKNOWLEDGED
  }

  private final SiftedSource source;
  private final IngressConnector connector;
  private final RowCap rowCap;
  private final RetryPolicy policy;
  private final Sifter sifter;
  private final Semaphore wakeUps = new Semaphore(0);
  private final CountDownLatch stopped = new CountDownLatch(1);

  /** Held by a caller while it uses {@link #idle}, and by the loop to take that back. */
  private final ReentrantLock lending = new ReentrantLock();

  /** The loop's replayer, while the loop sleeps with nothing in flight. */
  private volatile @Nullable Replayer idle;

  /** What went wrong for a caller that used {@link #idle}, for the loop to recover from. */
  private @Nullable QwpException callersFailure;

  private volatile @Nullable IngressConnection current;
  private @Nullable Thread connecting;
  private volatile Until until = Until.STOPPED;
  private long reported;

  DeliveryLoop(
      QwpConfig config,
      FrameSource source,
      IngressConnector connector,
      RowCap rowCap,
      RetryPolicy policy,
      RejectionSink rejections) {
    this.source = new SiftedSource(source);
    this.connector = connector;
    this.rowCap = rowCap;
    this.policy = policy;
    sifter = new Sifter(config, this.source, this::connectToProbe, policy, rejections);
    reported = source.acknowledged();
  }

  /** Delivers up to the source's last commit. Throws when the policy does, or on an interrupt. */
  @Override
  public void drain() {
    until = Until.ALL_ACKNOWLEDGED;
    run(null);
  }

  /** Ends the loop soon, resetting its connection. */
  @Override
  public synchronized void stop() {
    stopped.countDown();
    wake();
    if (current != null) {
      current.abort();
    }
    // Only a connecting thread is interrupted. At other times it may be in the middle of
    // journal I/O.
    if (connecting != null) {
      connecting.interrupt();
    }
  }

  /**
   * Returns a frame as it would be sent. Call it on the loop's thread, or after the loop has ended.
   */
  @Nullable Frame pending(long sequence) {
    return source.readEvenIfHeld(sequence);
  }

  /** Tells the loop that the source has new frames. */
  void wake() {
    wakeUps.release();
    IngressConnection connection = current;
    if (connection != null) {
      connection.wake();
    }
  }

  /**
   * Replaces {@link #wake} for a caller that is about to wait for its acknowledgement. If the loop
   * is idle and the new frame is small, the caller sends it and reads the reply, which saves two
   * thread switches. Everything else, including any failure, is left to the loop's thread.
   */
  void deliverOnThisThread(long waitMillis) {
    boolean delivered = false;
    if (!Thread.currentThread().isInterrupted() && lending.tryLock()) {
      try {
        Replayer replayer = idle;
        delivered = replayer != null && callersFailure == null && tryDeliver(replayer, waitMillis);
      } catch (QwpInterruptedException e) {
        // The interrupt is meant for the caller. For the loop it is only a lost connection.
        callersFailure =
            new ConnectionClosedException(
                ConnectionClosedException.Reason.LOST,
                ConnectionClosedException.NO_CLOSE_FRAME,
                "the connection was reset, because a thread was interrupted while it sent",
                e);
      } catch (QwpException e) {
        callersFailure = e;
      } finally {
        lending.unlock();
      }
    }
    if (!delivered) {
      wake();
    }
  }

  /** Makes {@link #run} send the remaining frames, close its connection cleanly, and return. */
  void finish() {
    until = Until.ALL_SENT;
    wake();
  }

  /**
   * Delivers frames as they are appended. The policy must already have been told of the initial
   * connection.
   */
  void run(@Nullable IngressConnection initial) {
    IngressConnection connection = initial;
    do {
      if (connection == null) {
        connection = connect();
      }
      if (connection != null && serve(connection)) {
        return;
      }
      connection = null;
    } while (!isStopped());
  }

  private @Nullable IngressConnection connect() {
    try {
      IngressConnection connection = connectUnlessStopped(connector::connect);
      if (connection != null) {
        policy.onConnected(connection.endpoint(), connection.limits());
      }
      return connection;
    } catch (QwpException e) {
      recover(DeliveryFailure.toConnect(e, source.acknowledged() + 1));
      return null;
    }
  }

  private IngressConnection connectToProbe() {
    IngressConnection connection = connectUnlessStopped(connector::connectToProbe);
    setCurrent(connection);
    if (connection == null || isStopped()) {
      if (connection != null) {
        connection.abort();
      }
      throw new SenderException(SenderException.Reason.CLOSED, "the delivery has stopped");
    }
    return connection;
  }

  private @Nullable IngressConnection connectUnlessStopped(Supplier<IngressConnection> attempt) {
    synchronized (this) {
      if (isStopped()) {
        return null;
      }
      connecting = Thread.currentThread();
    }
    try {
      return attempt.get();
    } finally {
      synchronized (this) {
        connecting = null;
      }
    }
  }

  /** Returns whether the loop's work is done. */
  private boolean serve(IngressConnection connection) {
    Replayer replayer = new Replayer(source, connection, rowCap);
    DeliveryFailure failure;
    try {
      setCurrent(connection);
      return replay(replayer, connection);
    } catch (QwpException e) {
      if (isFaultOfEndpoint(e)) {
        connection.demote();
      }
      failure = replayer.describe(e);
    } finally {
      setCurrent(null);
      connection.abort();
      reportProgress();
    }
    recover(failure);
    return false;
  }

  private boolean replay(Replayer replayer, IngressConnection connection) {
    connection.onFailure(wakeUps::release);
    while (!isStopped()) {
      wakeUps.drainPermits();
      Until goal = until;
      long replies = connection.replyCount();
      Replayer.Step step = replayer.step();
      reportProgress();
      if (step == Replayer.Step.RECONNECT) {
        return goal != Until.STOPPED && source.read(source.acknowledged() + 1) == null;
      }
      long idleMillis = connection.keepAlive();
      if (step == Replayer.Step.IDLE) {
        if (goal == Until.ALL_SENT || (goal == Until.ALL_ACKNOWLEDGED && replayer.isDrained())) {
          // The server sends any outstanding acknowledgements before it answers the close.
          connection.close();
          replayer.settle();
          return true;
        }
        if (replayer.awaitsReplies()) {
          connection.readUntil(
              () -> connection.replyCount() != replies || wakeUps.availablePermits() > 0,
              idleMillis);
        } else {
          sleepAndLend(replayer, idleMillis);
        }
      }
    }
    return true;
  }

  private void recover(DeliveryFailure failure) {
    if (isStopped()) {
      return;
    }
    if (failure.cause() instanceof QwpInterruptedException) {
      throw failure.cause();
    }
    try {
      long delayMillis = sifter.onFailure(failure);
      reportProgress();
      stopped.await(delayMillis, MILLISECONDS);
    } catch (QwpException e) {
      // Stopping also aborts a search for bad rows, which must not be reported as a failure.
      if (!isStopped()) {
        throw e;
      }
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting to reconnect", e);
    }
  }

  private void sleepAndLend(Replayer replayer, long millis) {
    idle = replayer;
    try {
      wakeUps.tryAcquire(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for rows to send", e);
    } finally {
      takeBack();
    }
  }

  /** Waits until no caller uses the replayer, and throws any failure that one met. */
  private void takeBack() {
    lending.lock();
    try {
      idle = null;
      QwpException failure = callersFailure;
      callersFailure = null;
      if (failure != null) {
        throw failure;
      }
    } finally {
      lending.unlock();
    }
  }

  private boolean tryDeliver(Replayer replayer, long waitMillis) {
    if (!replayer.hasOneSmallCommit()) {
      return false;
    }
    IngressConnection connection = replayer.connection();
    long replies = connection.replyCount();
    replayer.step();
    if (!replayer.awaitsReplies()) {
      return false;
    }
    try {
      connection.readUntil(() -> connection.replyCount() != replies, waitMillis);
    } catch (QwpInterruptedException e) {
      // The connection is unharmed, and the caller's own wait will report the interrupt.
      return false;
    }
    replayer.settle();
    reportProgress();
    return !replayer.awaitsReplies();
  }

  private void reportProgress() {
    long acknowledged = source.acknowledged();
    if (acknowledged > reported) {
      reported = acknowledged;
      policy.onProgress(acknowledged);
    }
  }

  private synchronized void setCurrent(@Nullable IngressConnection connection) {
    current = connection;
  }

  private boolean isStopped() {
    return stopped.getCount() == 0;
  }

  private static boolean isFaultOfEndpoint(QwpException failure) {
    return failure instanceof SizeLimitException
        || failure instanceof TransactionTooLargeException
        || (failure instanceof FrameRejectedException rejection
            && rejection.status() == ServerStatus.NOT_WRITABLE);
  }
}
