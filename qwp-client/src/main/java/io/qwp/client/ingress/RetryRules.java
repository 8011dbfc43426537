package io.qwp.client.ingress;

import io.qwp.client.config.InitialConnect;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.error.TransactionTooLargeException;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.internal.concurrent.Backoff;

/**
 * Decides which failures a sender retries, and for how long. Giving up loses the frames in memory
 * and leaves those in a journal undelivered, so a sender that has connected once retries nearly
 * everything.
 */
final class RetryRules {
  private final QwpConfig config;
  private final boolean journalled;

  RetryRules(QwpConfig config, boolean journalled) {
    this.config = config;
    this.journalled = journalled;
  }

  boolean retries(DeliveryFailure failure, boolean hasConnected) {
    QwpException cause = failure.cause();
    if (hasConnected && !config.get(Keys.RECONNECT)) {
      return false;
    }
    if (failure.stage() == DeliveryFailure.Stage.CONNECT) {
      return hasConnected ? retriesReconnect(cause) : retriesFirstConnect(cause);
    }
    if (cause instanceof SizeLimitException tooLarge) {
      return journalled || tooLarge.limit() == SizeLimitException.Limit.SYMBOL;
    }
    if (cause instanceof TransactionTooLargeException) {
      return journalled;
    }
    return cause.isRetryable() || cause instanceof ProtocolException;
  }

  /** The backoff and the limits for a first connection that the caller waits for. */
  Backoff blockingStart() {
    return Backoff.forReconnect(
        config,
        config.get(Keys.RECONNECT_MAX_ATTEMPTS),
        config.get(Keys.RECONNECT_MAX_DURATION_MILLIS));
  }

  /**
   * The backoff for one outage. It has limits only if there is no journal and the user set them.
   */
  Backoff outage() {
    if (journalled) {
      return unlimited();
    }
    return Backoff.forReconnect(
        config,
        config.get(Keys.RECONNECT_MAX_ATTEMPTS),
        config.isSet(Keys.RECONNECT_MAX_DURATION_MILLIS)
            ? config.get(Keys.RECONNECT_MAX_DURATION_MILLIS)
            : 0);
  }

  Backoff unlimited() {
    return Backoff.forReconnect(config, 0, 0);
  }

  long longestDelayMillis() {
    return config.get(Keys.RECONNECT_MAX_BACKOFF_MILLIS);
  }

  private boolean retriesFirstConnect(QwpException cause) {
    InitialConnect mode = config.get(Keys.INITIAL_CONNECT_RETRY);
    if (hasReason(cause, ConnectFailedException.Reason.DURABLE_ACK_UNAVAILABLE)) {
      return mode == InitialConnect.ASYNC;
    }
    return mode != InitialConnect.OFF && cause.isRetryable();
  }

  private boolean retriesReconnect(QwpException cause) {
    return journalled || !hasReason(cause, ConnectFailedException.Reason.AUTHENTICATION);
  }

  private static boolean hasReason(QwpException cause, ConnectFailedException.Reason reason) {
    return cause instanceof ConnectFailedException failed && failed.reason() == reason;
  }
}
