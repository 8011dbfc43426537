package io.qwp.client.sender.internal.journal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.qwp.client.config.Endpoint;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.JournalException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.ingress.internal.PoisonDetector;
import io.qwp.client.ingress.internal.RetryPolicy;
import io.qwp.client.ingress.internal.ServerLimits;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.journal.OrphanEvent;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a drainer gives up on a slot. It gives up only if reachable servers keep rejecting
 * the slot's frames. It waits out an outage, refused credentials or a missing primary, and those
 * reset the failure counts.
 */
final class DrainPolicy implements RetryPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(DrainPolicy.class);
  private static final int MAX_SIGHTINGS = 16;

  private enum Trouble {
    NONE,
    NO_DURABLE_ACKS,
    SERVER_TOO_SMALL,
    NO_PRIMARY,
    OTHER
  }

  private final BiConsumer<OrphanEvent.Kind, QwpException> events;
  private final LongSupplier nanoClock;
  private final PoisonDetector poison;
  private final Backoff backoff;
  private final long durableAckMillis;
  private final long tooSmallMillis;
  private Trouble trouble = Trouble.NONE;
  private long sightings;
  private long sinceNanos;

  DrainPolicy(
      QwpConfig config, BiConsumer<OrphanEvent.Kind, QwpException> events, LongSupplier nanoClock) {
    this.events = events;
    this.nanoClock = nanoClock;
    this.poison = new PoisonDetector(config);
    this.backoff = Backoff.forReconnect(config, 0, 0);
    this.durableAckMillis = config.get(Keys.RECONNECT_MAX_DURATION_MILLIS);
    this.tooSmallMillis = config.get(Keys.CATCH_UP_CAP_GAP_MIN_ESCALATION_WINDOW_MILLIS);
  }

  @Override
  public void onConnected(Endpoint endpoint, ServerLimits serverLimits) {
    poison.onConnected();
  }

  @Override
  public void onProgress(long acknowledged) {
    poison.onProgress();
    backoff.reset();
    trouble = Trouble.NONE;
  }

  @Override
  public void onDealtWith(DeliveryFailure rejection) {
    poison.onProgress();
  }

  @Override
  public long onFailure(DeliveryFailure failure) {
    QwpException cause = failure.cause();
    if ((cause instanceof FrameRejectedException || cause instanceof JournalException)
        && !cause.isRetryable()) {
      throw cause;
    }
    poison.check(failure);
    long elapsedMillis = observe(classify(cause));
    switch (trouble) {
      case NO_DURABLE_ACKS -> {
        if (sightings >= MAX_SIGHTINGS
            || (durableAckMillis > 0 && elapsedMillis >= durableAckMillis)) {
          events.accept(OrphanEvent.Kind.DURABLE_ACK_GIVEN_UP, cause);
          throw cause;
        }
        events.accept(OrphanEvent.Kind.DURABLE_ACK_UNAVAILABLE, cause);
      }
      case NO_PRIMARY -> events.accept(OrphanEvent.Kind.NO_PRIMARY, cause);
      default -> {
        if (trouble == Trouble.SERVER_TOO_SMALL
            && sightings >= MAX_SIGHTINGS
            && elapsedMillis >= tooSmallMillis) {
          throw cause;
        }
        if (sightings == 1) {
          LOG.warn("An orphan journal cannot be delivered yet: {}", cause.getMessage());
        }
      }
    }
    return backoff.nextDelayMillis();
  }

  /** Counts one occurrence of a problem, and returns how long that problem has lasted. */
  private long observe(Trouble seen) {
    long now = nanoClock.getAsLong();
    if (seen != trouble) {
      trouble = seen;
      sightings = 0;
      sinceNanos = now;
    }
    sightings++;
    return NANOSECONDS.toMillis(now - sinceNanos);
  }

  private static Trouble classify(QwpException cause) {
    if (cause instanceof SizeLimitException || cause instanceof TransactionTooLargeException) {
      return Trouble.SERVER_TOO_SMALL;
    }
    if (!(cause instanceof ConnectFailedException sweep)) {
      return Trouble.OTHER;
    }
    // A replica's refusal says nothing about durable acknowledgements, and an unreachable node
    // might grant them.
    Trouble trouble = Trouble.NO_PRIMARY;
    for (ConnectFailedException attempt : sweep.attempts()) {
      if (attempt.reason() == ConnectFailedException.Reason.DURABLE_ACK_UNAVAILABLE) {
        trouble = Trouble.NO_DURABLE_ACKS;
      } else if (attempt.reason() != ConnectFailedException.Reason.WRONG_ROLE) {
        return Trouble.OTHER;
      }
    }
    return trouble;
  }
}
