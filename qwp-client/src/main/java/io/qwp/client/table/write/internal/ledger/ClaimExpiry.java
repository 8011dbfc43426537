package io.qwp.client.table.write.internal.ledger;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a claim's commit frame can no longer take effect: the server has restarted, or its
 * idle timeout has closed that frame's connection. The deadline counts from the claim, so it holds
 * across restarts of the job.
 */
public final class ClaimExpiry {
  /** A longer gap between two readings may be a pause of the server, and counts only this much. */
  private static final long LONGEST_STEP_MICROS = 1_500_000;

  private static final long MIN_GRACE_MICROS = 2_000_000;

  private final Claim claim;
  private final @Nullable Duration idleTimeout;
  private long lastMicros = Long.MAX_VALUE;
  private long answeredMicros;
  private boolean expired;

  /** With no idle timeout, only a restart ends the claim. */
  public ClaimExpiry(Claim claim, @Nullable Duration idleTimeout) {
    this.claim = claim;
    this.idleTimeout = idleTimeout;
  }

  /**
   * Takes the next reading of the server's clock. A server that resumes after a pause may still
   * process a frame that arrived in time, so it must also keep answering for a while after the
   * timeout.
   */
  public boolean hasExpired(ServerClock now) {
    expired |= now.restartedSince(claim.at());
    if (idleTimeout != null && now.micros() - claim.at().micros() >= micros(idleTimeout)) {
      answeredMicros += Math.max(0, Math.min(now.micros() - lastMicros, LONGEST_STEP_MICROS));
      lastMicros = now.micros();
      expired |= answeredMicros >= graceMicros(idleTimeout);
    }
    return expired;
  }

  /** About how long is left, or empty if time alone never ends the claim. */
  public Optional<Duration> remaining(ServerClock now) {
    if (idleTimeout == null) {
      return Optional.empty();
    }
    long untilTimeout = Math.max(0, claim.at().micros() + micros(idleTimeout) - now.micros());
    return Optional.of(
        Duration.of(untilTimeout + graceMicros(idleTimeout) - answeredMicros, ChronoUnit.MICROS));
  }

  private static long graceMicros(Duration idleTimeout) {
    return Math.max(MIN_GRACE_MICROS, micros(idleTimeout) / 10);
  }

  private static long micros(Duration duration) {
    return TimeUnit.MICROSECONDS.convert(duration);
  }
}
