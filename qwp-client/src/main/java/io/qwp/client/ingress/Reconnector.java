package io.qwp.client.ingress;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.error.SenderException;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.ingress.internal.PoisonDetector;
import io.qwp.client.ingress.internal.RetryPolicy;
import io.qwp.client.ingress.internal.ServerLimits;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.transport.internal.ConnectionReporter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sender's retry policy. It applies the {@link RetryRules}, sets the backoff and notifies the
 * listeners. The caller's thread makes a blocking first connection. After that, only the thread
 * that drives the delivery loop changes any state, and any thread may use the getters.
 */
final class Reconnector implements RetryPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(Reconnector.class);

  private final RetryRules rules;
  private final PoisonDetector poison;
  private final AckTracker acks;
  private final Notifier notifier;
  private final ConnectionReporter connections;
  private final Backoff outage;

  /**
   * The backoff for connections that open and then fail. It is reset when one delivers a frame or
   * stays open for a while.
   */
  private final Backoff relapses;

  private volatile ServerLimits limits;
  private volatile @Nullable DeliveryFailure lastFailure;
  private volatile boolean rejected;
  private long connectedAtNanos;

  Reconnector(QwpConfig config, boolean journalled, AckTracker acks, Notifier notifier) {
    this.acks = acks;
    this.notifier = notifier;
    connections = notifier.connections();
    rules = new RetryRules(config, journalled);
    poison = new PoisonDetector(config);
    outage = rules.outage();
    relapses = rules.unlimited();
    limits = ServerLimits.assumed(config);
  }

  /** The limits of the latest connection. */
  ServerLimits limits() {
    return limits;
  }

  boolean isConnected() {
    return connections.isConnected();
  }

  long reconnects() {
    return connections.reconnects();
  }

  /** The latest failure since a frame was last acknowledged, if any. */
  @Nullable QwpException lastCause() {
    DeliveryFailure failure = lastFailure;
    return failure == null ? null : failure.cause();
  }

  /** Makes the first connection on the calling thread. */
  IngressConnection connectFirst(IngressConnector connector) {
    IngressConnection connection =
        rules.blockingStart().retry(connector::connect, this::retriesFirst, Reconnector::exhausted);
    onConnected(connection.endpoint(), connection.limits());
    return connection;
  }

  private boolean retriesFirst(QwpException cause) {
    if (cause instanceof QwpInterruptedException) {
      return false;
    }
    DeliveryFailure failure = DeliveryFailure.toConnect(cause, 0);
    announce(failure);
    return rules.retries(failure, false);
  }

  @Override
  public void onConnected(Endpoint endpoint, ServerLimits serverLimits) {
    limits = serverLimits;
    connectedAtNanos = System.nanoTime();
    outage.reset();
    poison.onConnected();
    connections.connected(endpoint);
  }

  @Override
  public void onProgress(long acknowledged) {
    lastFailure = null;
    rejected = false;
    relapses.reset();
    poison.onProgress();
    if (acks.advance(acknowledged)) {
      notifier.progress(ProgressEvent.Kind.ACKNOWLEDGED, acks.watermark());
    }
  }

  @Override
  public long onFailure(DeliveryFailure failure) {
    announce(failure);
    if (!rules.retries(failure, connections.hasConnected())) {
      throw failure.cause();
    }
    poison.check(failure);
    if (failure.stage() == DeliveryFailure.Stage.CONNECT) {
      long delay = outage.nextDelayMillis();
      if (delay < 0) {
        throw exhausted(failure.cause());
      }
      return delay;
    }
    if (failure.cause() instanceof ConnectionClosedException) {
      LOG.warn("Reconnecting: {}", failure.cause().getMessage());
    } else {
      notifier.error(describe(failure.cause(), ErrorEvent.Policy.RETRY, Optional.empty()));
    }
    if (NANOSECONDS.toMillis(System.nanoTime() - connectedAtNanos) > rules.longestDelayMillis()) {
      relapses.reset();
    }
    return relapses.nextDelayMillis();
  }

  @Override
  public void onDealtWith(DeliveryFailure rejection) {
    announce(rejection);
    poison.onProgress();
  }

  /** Whether the latest attempt to connect has failed, with no connection since. */
  boolean isInOutage() {
    DeliveryFailure failure = lastFailure;
    return !isConnected() && failure != null && failure.stage() == DeliveryFailure.Stage.CONNECT;
  }

  /** Whether the server has refused a frame, and acknowledged nothing since. */
  boolean isRejected() {
    return rejected;
  }

  void onStopped() {
    connections.close();
  }

  /** Builds an event for the error, with the frames and the table of the latest failure. */
  ErrorEvent describe(QwpException error, ErrorEvent.Policy policy, Optional<Path> quarantinePath) {
    DeliveryFailure failure = lastFailure;
    if (failure == null) {
      return ErrorEvent.of(ErrorEvent.Category.OTHER, policy, error, quarantinePath);
    }
    return new ErrorEvent(
        categoryOf(error, failure),
        policy,
        error,
        failure.firstFrame(),
        failure.lastFrame(),
        failure.table(),
        quarantinePath);
  }

  static boolean isPoison(QwpException error) {
    return error instanceof SenderException given
        && given.reason() == SenderException.Reason.POISON_FRAME;
  }

  private void announce(DeliveryFailure failure) {
    DeliveryFailure previous = lastFailure;
    lastFailure = failure;
    if (failure.cause() instanceof FrameRejectedException rejection
        && DeliveryFailure.mayBlameRows(rejection)) {
      rejected = true;
    }
    if (failure.stage() != DeliveryFailure.Stage.CONNECT) {
      connections.disconnected(failure.cause());
      return;
    }
    connections.attemptFailed(failure.cause());
    String message = String.valueOf(failure.cause().getMessage());
    boolean repeated = previous != null && message.equals(previous.cause().getMessage());
    if (!repeated && rules.retries(failure, connections.hasConnected())) {
      LOG.warn("Cannot connect, and will keep trying: {}", message);
    }
  }

  private static ErrorEvent.Category categoryOf(QwpException error, DeliveryFailure failure) {
    if (isPoison(error)) {
      return ErrorEvent.Category.POISON_FRAME;
    }
    if (error instanceof FrameRejectedException) {
      return ErrorEvent.Category.REJECTED;
    }
    return failure.stage() == DeliveryFailure.Stage.CONNECT
            || error instanceof ConnectionClosedException
        ? ErrorEvent.Category.CONNECTION
        : ErrorEvent.Category.OTHER;
  }

  private static SenderException exhausted(QwpException cause) {
    return new SenderException(
        SenderException.Reason.RECONNECT_EXHAUSTED,
        "no connection within reconnect_max_duration_millis or reconnect_max_attempts: "
            + cause.getMessage(),
        cause);
  }
}
