package io.qwp.client.ingress;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.config.InitialConnect;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.TransactionMode;
import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.SenderException;
import io.qwp.client.ingress.internal.Backlog;
import io.qwp.client.ingress.internal.RejectionSink;
import io.qwp.client.ingress.internal.RetryPolicy;
import io.qwp.client.ingress.internal.RowCap;
import io.qwp.client.ingress.internal.RowCustody;
import io.qwp.client.ingress.internal.ServerLimits;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.concurrent.Deadline;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import io.qwp.client.types.UndeliveredRow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers frames at least once: they go into a store, and a background thread sends them,
 * reconnecting and replaying until the server has acknowledged them.
 *
 * <p>One thread at a time connects and appends. Any thread may wait, read metrics or close.
 */
public final class IngressSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IngressSession.class);
  private static final Duration OUTAGE_POLL = Duration.ofMillis(20);

  /** A reconnect that has neither succeeded nor failed after this long counts as an outage. */
  private static final long RECONNECT_GRACE_MILLIS = 2000;

  /** How long a caller reads the socket itself, before it leaves that to the delivery thread. */
  private static final long MAX_CALLER_WAIT_MILLIS = 100;

  private final QwpConfig config;
  private final FrameStore store;
  private final IngressConnector connector;
  private final Custody custody;
  private final ExitHook exitHook = new ExitHook(this::awaitAtExit);
  private final Notifier notifier;
  private final AckTracker acks;
  private final Reconnector reconnector;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable DeliveryThread delivery;
  private volatile long lastCommit;
  private volatile LongSupplier unflushedRows = () -> 0;
  private long announced;

  /** Above zero while the appending thread is in {@link #commitAndDrain}. */
  private long callerWaitMillis;

  /** Creates a session that is not yet connected, and that closes the store and the notifier. */
  public IngressSession(
      QwpConfig config, FrameStore store, IngressConnector connector, Notifier notifier) {
    this(config, store, connector, notifier, null, null);
  }

  /**
   * Creates such a session with a given {@code Custody}, which decides who receives undelivered
   * rows.
   */
  @Internal
  public IngressSession(
      QwpConfig config,
      FrameStore store,
      IngressConnector connector,
      Notifier notifier,
      @Nullable Consumer<UndeliveredRow> onRejectedRow,
      @Nullable Consumer<QwpException> onLateFailure) {
    custody = new Custody(store, notifier, onRejectedRow, onLateFailure);
    this.config = config;
    this.store = store;
    this.connector = connector;
    this.notifier = notifier;
    acks = new AckTracker(store.acknowledged(), store::isAbandoned);
    reconnector = new Reconnector(config, store.isPersistent(), acks, notifier);
    lastCommit = acks.lastKept(store.published(), store.acknowledged());
    announced = store.accepted();
  }

  /** A session that queues in memory and has no listeners. It connects on first use. */
  public static IngressSession inMemory(QwpConfig config) {
    Connector connector = Connector.forIngress(config, ConnectHooks.none());
    return new IngressSession(
        config,
        new MemoryFrameStore(config),
        IngressConnector.of(connector, config),
        Notifier.logging(config));
  }

  /** Delivers the frames of a source to which nothing more is appended, without a session. */
  @Internal
  public static Backlog backlog(
      QwpConfig config,
      FrameSource source,
      IngressConnector connector,
      RowCap rowCap,
      RetryPolicy policy,
      RejectionSink rejections) {
    return new DeliveryLoop(config, source, connector, rowCap, policy, rejections);
  }

  /**
   * Starts delivery as {@code initial_connect_retry} says. After a failure it can be called again.
   */
  public void connect() {
    checkUsable();
    if (delivery != null) {
      return;
    }
    boolean async = config.get(Keys.INITIAL_CONNECT_RETRY) == InitialConnect.ASYNC;
    IngressConnection first = async ? null : reconnector.connectFirst(connector);
    RowCap rowCap =
        config.get(Keys.TRANSACTION) == TransactionMode.STRICT
            ? RowCap.REFUSE
            : RowCap.COMMIT_IN_PARTS_UNLESS_ROLLED_BACK;
    DeliveryLoop loop = new DeliveryLoop(config, store, connector, rowCap, reconnector, custody);
    custody.follow(loop);
    DeliveryThread started = new DeliveryThread(loop, first, this::fail);
    exitHook.install();
    started.start();
    delivery = started;
    if (closed.get()) {
      exitHook.remove();
      started.stop(false);
    }
  }

  /**
   * Stores all the frames or none, connecting first if necessary, and returns the last sequence. It
   * blocks only while the store is full.
   */
  public long append(List<Frame> frames) {
    connect();
    long sequence;
    try {
      sequence = store.append(frames);
    } catch (QwpException e) {
      raiseIfEnding();
      throw e;
    }
    for (int i = 0; i < frames.size(); i++) {
      if (!frames.get(i).isDeferred()) {
        lastCommit = sequence - (frames.size() - 1 - i);
      }
    }
    announcePublished();
    DeliveryThread running = delivery;
    if (running != null && callerWaitMillis > 0) {
      running.deliverOnThisThread(callerWaitMillis);
    } else if (running != null) {
      running.wake();
    }
    return sequence;
  }

  /** Waits until a journal has made the frames as safe as {@code sf_durability} promises. */
  public void sync() {
    try {
      store.sync();
    } catch (QwpException e) {
      raiseIfEnding();
      throw e;
    }
    announcePublished();
  }

  /** Throws the failure that ended the session, if there is one. */
  @Internal
  public void checkUsable() {
    acks.raiseFailure();
  }

  /** Throws the session's failure, unless it has already been thrown to a caller. */
  @Internal
  public void raiseUnseenFailure() {
    if (!acks.isFailureRaised()) {
      acks.raiseFailure();
    }
  }

  /**
   * Sets the source of the unflushed row count, which is logged if the JVM exits. The count may be
   * slightly stale.
   */
  @Internal
  public void countUnflushedRowsWith(LongSupplier count) {
    unflushedRows = count;
  }

  @Internal
  public RowCustody custody() {
    return custody;
  }

  /**
   * Ends a pool lease. It waits until the borrower's rows are acknowledged, so that a rejection is
   * thrown to this borrower. During an outage it waits only if {@code evenInOutage} is set.
   */
  @Internal
  public void changeHands(Duration timeout, boolean evenInOutage) {
    try {
      if (isUsable() && custody.owns(lastCommit)) {
        if (evenInOutage) {
          awaitSettled(lastCommit, timeout);
        } else if (!awaitUnlessOutage(lastCommit, timeout) && !isInOutage()) {
          throw notAcknowledged(timeout);
        }
      }
    } finally {
      // These steps are atomic, so each failure goes either to this borrower or to the pool.
      synchronized (custody) {
        try {
          raiseUnseenFailure();
          custody.raiseSetAside();
        } finally {
          custody.changeHands();
        }
      }
    }
  }

  /** Whether committed frames are still on their way to the server. */
  @Internal
  public boolean isDelivering() {
    return isUsable() && store.acknowledged() < lastCommit;
  }

  /**
   * Whether the server has permanently rejected a frame, or has rejected one that is being retried.
   */
  @Internal
  public boolean hasRejection() {
    return custody.hadRejection() || reconnector.isRejected();
  }

  @Internal
  public boolean isUsable() {
    return acks.failure() == null;
  }

  /** Returns whether the session has a connection at the moment. It is false during an outage. */
  public boolean isConnected() {
    return reconnector.isConnected();
  }

  /**
   * The limits of the latest connection. Before the first connection, they are those of a default
   * server.
   */
  @Internal
  public ServerLimits limits() {
    return reconnector.limits();
  }

  /** The largest frame that both the latest connection and the store take. */
  public int maxFrameBytes() {
    return Math.min(limits().maxFrameBytes(), store.maxFrameBytes());
  }

  /** See {@link FrameStore#transactionRoom()}. */
  @Internal
  public long transactionRoom() {
    return store.transactionRoom();
  }

  /** The symbols that the frames so far have defined. */
  public SymbolList symbols() {
    return store.symbols();
  }

  /**
   * Starts an empty dictionary, and so a new connection, once every frame is acknowledged. No
   * transaction may be open.
   *
   * @return false if the acknowledgements did not come in time, in which case nothing changed
   */
  public boolean resetSymbols(Duration timeout) {
    boolean drained = acks.await(store.published(), timeout);
    if (drained) {
      store.resetSymbols();
    }
    return drained;
  }

  /** Returns the sequence number of the last frame that the store has accepted. */
  public long publishedSequence() {
    return store.accepted();
  }

  /** Returns the sequence number up to which the server has acknowledged all frames. */
  public long acknowledgedSequence() {
    return acks.watermark();
  }

  /** Waits for a frame's acknowledgement. A timeout leaves the session usable. */
  public void awaitAcknowledged(long sequence, Duration timeout) {
    if (store.isAbandoned(sequence)) {
      throw new SenderException(
          SenderException.Reason.ABANDONED,
          "the rows of sequence %d are not sent, as their transaction was never committed before the journal was recovered"
              .formatted(sequence));
    }
    awaitSettled(sequence, timeout);
  }

  /** Waits for the acknowledgement of every commit so far. */
  public void drain(Duration timeout) {
    awaitSettled(lastCommit, timeout);
  }

  /** Runs a commit, which appends frames, and then waits as {@link #drain} does. */
  public void commitAndDrain(Runnable commit, Duration timeout) {
    // A journal is read only on the delivery thread, which a caller's interrupt cannot reach.
    callerWaitMillis =
        store.isPersistent() ? 0 : Math.min(MAX_CALLER_WAIT_MILLIS, timeout.toMillis() / 10);
    try {
      commit.run();
    } finally {
      callerWaitMillis = 0;
    }
    drain(timeout);
  }

  /** Returns a snapshot of the session's progress, backlog and connection. */
  public DeliveryMetrics metrics() {
    long settled = store.acknowledged();
    return new DeliveryMetrics(
        publishedSequence(),
        acknowledgedSequence(),
        store.published() - settled,
        store.usedBytes(),
        isConnected(),
        reconnector.reconnects(),
        notifier.counts(),
        store.journalMetrics());
  }

  /**
   * Waits up to {@code close_flush_timeout_millis} for every commit's acknowledgement, and then
   * frees everything. Throws if some did not come, unless an earlier call has thrown the reason.
   */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    long waitMillis = config.get(Keys.CLOSE_FLUSH_TIMEOUT_MILLIS);
    boolean waits = waitMillis > 0 && delivery != null && !acks.isFailureRaised();
    boolean timedOut = false;
    SenderException undelivered;
    try (notifier;
        store) {
      try {
        raiseUnseenFailure();
        timedOut = waits && !acks.await(lastCommit, Duration.ofMillis(waitMillis));
      } finally {
        undelivered =
            shutDown(
                !timedOut,
                timedOut
                    ? "close_flush_timeout_millis=" + waitMillis + " passed"
                    : "the sender closed");
      }
    }
    if (timedOut && undelivered != null) {
      throw undelivered;
    }
    custody.raiseSetAside();
  }

  CompletableFuture<Long> whenAcknowledged(long sequence) {
    return acks.whenSettled(sequence);
  }

  /**
   * Reports a failed batch to the error listener, because the caller may ignore the batch's future.
   */
  void reportUnpublished(QwpException cause) {
    if (isUsable()) {
      notifier.error(
          ErrorEvent.of(
              ErrorEvent.Category.OTHER, ErrorEvent.Policy.ABANDONED, cause, Optional.empty()));
    }
  }

  /**
   * Reports only frames that are durably stored, because a listener may then discard its own copy
   * of the rows.
   */
  private void announcePublished() {
    long accepted = store.accepted();
    if (accepted > announced) {
      announced = accepted;
      notifier.progress(ProgressEvent.Kind.PUBLISHED, accepted);
    }
  }

  /**
   * Waits for a failure that is still collecting its undelivered rows, and throws it. Such a
   * failure makes appends fail first.
   */
  private void raiseIfEnding() {
    synchronized (custody) {
      checkUsable();
    }
  }

  private void awaitSettled(long sequence, Duration timeout) {
    if (!acks.await(sequence, timeout)) {
      throw notAcknowledged(timeout);
    }
    custody.raiseSetAside();
  }

  private AckTimeoutException notAcknowledged(Duration timeout) {
    return new AckTimeoutException(
        "the rows were not acknowledged within %d ms, and delivery goes on%s"
            .formatted(timeout.toMillis(), lastFailure()),
        reconnector.lastCause());
  }

  /**
   * Waits for the frame's acknowledgement, and returns false on a timeout or as soon as there is an
   * outage.
   */
  private boolean awaitUnlessOutage(long sequence, Duration timeout) {
    Deadline deadline = Deadline.afterMillis(timeout.toMillis());
    Deadline grace = Deadline.afterMillis(RECONNECT_GRACE_MILLIS);
    Duration wait = Duration.ZERO;
    while (!acks.await(sequence, wait)) {
      if (deadline.isExpired() || reconnector.isInOutage() || (grace.isExpired() && isInOutage())) {
        return false;
      }
      wait = OUTAGE_POLL;
    }
    return true;
  }

  /** The backoff before a rejected frame is retried does not count as an outage. */
  private boolean isInOutage() {
    return reconnector.isInOutage() || !(isConnected() || hasRejection());
  }

  /**
   * Runs at JVM exit if the sender was never closed. It waits for flushed rows as {@code close()}
   * does, but flushes nothing.
   */
  private void awaitAtExit() {
    long unflushed = unflushedRows.getAsLong();
    if (unflushed > 0 && !closed.get()) {
      LOG.warn(
          "The JVM exits while a sender holds {} rows that only flush() or close() would deliver",
          unflushed);
    }
    Duration timeout = Duration.ofMillis(config.get(Keys.CLOSE_FLUSH_TIMEOUT_MILLIS));
    try {
      if (store.isPersistent()) {
        awaitUnlessOutage(lastCommit, timeout);
      } else if (!acks.await(lastCommit, timeout)) {
        LOG.error(
            "The JVM exits with flushed rows undelivered, after close_flush_timeout_millis={}{}",
            timeout.toMillis(),
            lastFailure());
      }
    } catch (QwpException ended) {
      // The sender's failure and its row count have already been logged.
    }
  }

  /**
   * Stops delivery, and returns an exception that describes the undelivered rows, or null if there
   * are none.
   */
  private @Nullable SenderException shutDown(boolean orderly, String when) {
    SenderException ended =
        new SenderException(SenderException.Reason.CLOSED, "the sender is closed");
    store.failAppends(ended);
    DeliveryThread running = delivery;
    if (running != null) {
      running.stop(orderly && isConnected());
    }
    exitHook.remove();
    reconnector.onStopped();
    acks.fail(ended);
    long first = store.acknowledged() + 1;
    if (acks.failure() != ended || first > lastCommit || (store.isPersistent() && orderly)) {
      return null;
    }
    SenderException undelivered =
        new SenderException(
            SenderException.Reason.CLOSE_TIMEOUT,
            store.isPersistent()
                ? "%s, and the journal keeps %s for the next sender%s"
                    .formatted(when, custody.pendingRows(), lastFailure())
                : when + " before the server had acknowledged every row" + lastFailure(),
            reconnector.lastCause());
    custody.handBack(undelivered);
    if (!store.isPersistent() && custody.owns(lastCommit)) {
      notifier.error(
          new ErrorEvent(
              ErrorEvent.Category.DATA_LOSS,
              ErrorEvent.Policy.ABANDONED,
              undelivered,
              first,
              lastCommit,
              Optional.empty(),
              Optional.empty()));
    }
    return undelivered;
  }

  private String lastFailure() {
    QwpException cause = reconnector.lastCause();
    return cause == null ? "" : "; the last failure was: " + cause.getMessage();
  }

  /** Ends the session from its delivery thread. */
  private void fail(QwpException cause) {
    reconnector.onStopped();
    Optional<Path> quarantine = Optional.empty();
    if (Reconnector.isPoison(cause)) {
      try {
        quarantine = store.quarantine(String.valueOf(cause.getMessage()));
      } catch (QwpException e) {
        cause.addSuppressed(e);
      }
    }
    synchronized (custody) {
      try {
        store.failAppends(cause);
        custody.handBack(cause);
        notifier.error(reconnector.describe(cause, ErrorEvent.Policy.TERMINAL, quarantine));
      } finally {
        acks.fail(cause);
      }
    }
    exitHook.remove();
  }
}
