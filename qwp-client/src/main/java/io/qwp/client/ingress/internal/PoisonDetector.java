package io.qwp.client.ingress.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.SenderException;
import java.util.function.LongSupplier;

/**
 * Detects a poison frame, one that fails every time it is sent, so that it is not replayed for
 * ever.
 *
 * <p>A frame is poison after both a minimum number of failures and a minimum time. Time in which no
 * server was reachable does not count, so an outage alone never makes a frame poison. Not
 * thread-safe.
 */
public final class PoisonDetector {
  private final int maxStrikes;
  private final long windowMillis;
  private final LongSupplier nanoClock;
  private int strikes;
  private long reachableNanos;
  private long lastEventNanos;
  private boolean unreachable;

  public PoisonDetector(QwpConfig config) {
    this(config, System::nanoTime);
  }

  PoisonDetector(QwpConfig config, LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    maxStrikes = config.get(Keys.MAX_FRAME_REJECTIONS);
    windowMillis = config.get(Keys.POISON_MIN_ESCALATION_WINDOW_MILLIS);
  }

  public void onConnected() {
    passTime();
    unreachable = false;
  }

  /** Resets the count, because the first unacknowledged frame has changed. */
  public void onProgress() {
    strikes = 0;
  }

  /** Records a failure, and throws a {@link SenderException} if the frame is to be given up on. */
  public void check(DeliveryFailure failure) {
    unreachable = failure.stage() == DeliveryFailure.Stage.CONNECT;
    passTime();
    if (unreachable) {
      return;
    }
    if (!implicatesFrame(failure)) {
      strikes = 0;
      return;
    }
    if (strikes++ == 0) {
      reachableNanos = 0;
    }
    long elapsedMillis = NANOSECONDS.toMillis(reachableNanos);
    if (strikes >= maxStrikes && elapsedMillis >= windowMillis) {
      throw new SenderException(
          SenderException.Reason.POISON_FRAME,
          "gave up on the rows from sequence %d on after %d failures in %d ms (max_frame_rejections, poison_min_escalation_window_millis): %s"
              .formatted(
                  failure.firstFrame(), strikes, elapsedMillis, failure.cause().getMessage()),
          failure.cause());
    }
  }

  private void passTime() {
    long now = nanoClock.getAsLong();
    if (!unreachable && strikes > 0) {
      reachableNanos += now - lastEventNanos;
    }
    lastEventNanos = now;
  }

  private static boolean implicatesFrame(DeliveryFailure failure) {
    if (failure.cause() instanceof ProtocolException) {
      return true;
    }
    if (failure.stage() != DeliveryFailure.Stage.FRAME) {
      return false;
    }
    if (failure.cause() instanceof FrameRejectedException rejection) {
      return DeliveryFailure.mayBlameRows(rejection);
    }
    return failure.cause() instanceof ConnectionClosedException closed && !closed.isOrderly();
  }
}
