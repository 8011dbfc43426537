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
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers frames at least once: they go into a store, and a background thread sends them,
 * reconnecting and replaying until the server has acknowledged them.
 *
 * <p>One thread at a time connects and appends. Any thread may wait, read metrics or close.
 */
public final class IngressSession implements AutoCloseable {
  private final QwpConfig config;
  private final FrameStore store;
  private final Supplier<IngressConnection> connector;
  private final Notifier notifier;
  private final AckTracker acks;
  private final Reconnector reconnector;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable DeliveryThread delivery;
  private volatile long lastCommit;
  private long announced;

  /** Creates a session that is not yet connected, and that closes the store and the notifier. */
  public IngressSession(
      QwpConfig config,
      FrameStore store,
      Supplier<IngressConnection> connector,
      Notifier notifier) {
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
        () -> IngressConnection.open(connector, config),
        Notifier.logging(config));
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
    DeliveryThread started =
        new DeliveryThread(
            new DeliveryLoop(store, connector, rowCap, reconnector), first, this::fail);
    started.start();
    delivery = started;
    if (closed.get()) {
      started.stop(false);
    }
  }

  /**
   * Stores all the frames or none, connecting first if need be, and returns the last sequence. It
   * waits only for room.
   */
  public long append(List<Frame> frames) {
    connect();
    long sequence;
    try {
      sequence = store.append(frames);
    } catch (QwpException e) {
      checkUsable();
      throw e;
    }
    for (int i = 0; i < frames.size(); i++) {
      if (!frames.get(i).isDeferred()) {
        lastCommit = sequence - (frames.size() - 1 - i);
      }
    }
    DeliveryThread running = delivery;
    if (running != null) {
      running.wake();
    }
    announcePublished();
    return sequence;
  }

  /** Waits until a journal has made the frames as safe as {@code sf_durability} promises. */
  public void sync() {
    try {
      store.sync();
    } catch (QwpException e) {
      checkUsable();
      throw e;
    }
    announcePublished();
  }

  /** Throws the failure that ended the session, if there is one. */
  public void checkUsable() {
    acks.raiseFailure();
  }

  /** Throws that failure only if no caller has been given it yet. */
  public void raiseUnseenFailure() {
    if (!acks.isFailureRaised()) {
      acks.raiseFailure();
    }
  }

  public boolean isUsable() {
    return acks.failure() == null;
  }

  public boolean isConnected() {
    return reconnector.isConnected();
  }

  /** The terms of the latest connection; before the first, those of a default server. */
  public ServerLimits limits() {
    return reconnector.limits();
  }

  /** The largest frame that both the latest connection and the store take. */
  public int maxFrameBytes() {
    return Math.min(limits().maxFrameBytes(), store.maxFrameBytes());
  }

  /** See {@link FrameStore#transactionRoom()}. */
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

  public long publishedSequence() {
    return store.accepted();
  }

  public long acknowledgedSequence() {
    return acks.watermark();
  }

  /** Waits for a frame's acknowledgement. A timeout leaves the session usable. */
  public void awaitAcknowledged(long sequence, Duration timeout) {
    if (store.isAbandoned(sequence)) {
      throw new SenderException(
          SenderException.Reason.ABANDONED,
          "frame %d is part of a recovered transaction that was never committed"
              .formatted(sequence));
    }
    awaitSettled(sequence, timeout);
  }

  /** Waits for the acknowledgement of every commit so far. */
  public void drain(Duration timeout) {
    awaitSettled(lastCommit, timeout);
  }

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
    try (notifier;
        store) {
      try {
        raiseUnseenFailure();
        timedOut = waits && !acks.await(lastCommit, Duration.ofMillis(waitMillis));
      } finally {
        shutDown(!timedOut);
      }
    }
    if (timedOut && store.acknowledged() < lastCommit) {
      throw undelivered("close_flush_timeout_millis=" + waitMillis + " passed");
    }
  }

  CompletableFuture<Long> whenAcknowledged(long sequence) {
    return acks.whenSettled(sequence);
  }

  /** Makes sure that a batch which nobody may be watching does not fail unseen. */
  void reportUnpublished(QwpException cause) {
    if (isUsable()) {
      notifier.error(
          ErrorEvent.of(
              ErrorEvent.Category.OTHER, ErrorEvent.Policy.ABANDONED, cause, Optional.empty()));
    }
  }

  /** A listener may let go of its own copy of the rows, so it hears only of those that are safe. */
  private void announcePublished() {
    long accepted = store.accepted();
    if (accepted > announced) {
      announced = accepted;
      notifier.progress(ProgressEvent.Kind.PUBLISHED, accepted);
    }
  }

  private void awaitSettled(long sequence, Duration timeout) {
    if (!acks.await(sequence, timeout)) {
      throw new AckTimeoutException(
          "frame %d was not acknowledged within %d ms, and delivery goes on%s"
              .formatted(sequence, timeout.toMillis(), lastFailure()),
          reconnector.lastCause());
    }
  }

  private void shutDown(boolean orderly) {
    SenderException ended =
        new SenderException(SenderException.Reason.CLOSED, "the sender is closed");
    store.failAppends(ended);
    DeliveryThread running = delivery;
    if (running != null) {
      running.stop(orderly && isConnected());
    }
    reconnector.onStopped();
    acks.fail(ended);
    long first = store.acknowledged() + 1;
    if (first <= lastCommit && !store.isPersistent()) {
      notifier.error(
          new ErrorEvent(
              ErrorEvent.Category.DATA_LOSS,
              ErrorEvent.Policy.ABANDONED,
              undelivered("the sender closed"),
              first,
              lastCommit,
              Optional.empty(),
              Optional.empty()));
    }
  }

  private SenderException undelivered(String when) {
    return new SenderException(
        SenderException.Reason.CLOSE_TIMEOUT,
        "%s with %d frames unacknowledged, which %s%s"
            .formatted(
                when,
                lastCommit - store.acknowledged(),
                store.isPersistent() ? "stay in the journal" : "may be lost",
                lastFailure()),
        reconnector.lastCause());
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
    notifier.error(reconnector.describe(cause, ErrorEvent.Policy.TERMINAL, quarantine));
    acks.fail(cause);
    store.failAppends(cause);
  }
}
