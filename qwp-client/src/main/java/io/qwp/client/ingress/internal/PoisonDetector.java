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
 * Notices a frame that fails every time that it is sent, so that a replay does not go on for ever.
 *
 * <p>It takes both enough strikes and enough time. Time in which no server could be reached does
 * not count, so an outage alone never condemns a frame. Not thread-safe.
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

  /** The first unacknowledged frame is now another one. */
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
          "gave up on frame %d after %d failures in %d ms (max_frame_rejections, poison_min_escalation_window_millis): %s"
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
