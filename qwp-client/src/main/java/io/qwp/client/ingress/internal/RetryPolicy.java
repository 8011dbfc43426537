package io.qwp.client.ingress.internal;

import io.qwp.client.config.Endpoint;

/**
 * Decides when a {@code DeliveryLoop} retries. The loop never calls it from two threads at once.
 */
public interface RetryPolicy {
  default void onConnected(Endpoint endpoint, ServerLimits serverLimits) {}

  /** The source has been acknowledged up to this sequence. */
  default void onProgress(long acknowledged) {}

  /**
   * Reports a rejection that needs no retry, because its rows were set aside or are held until
   * their transaction ends.
   */
  default void onDealtWith(DeliveryFailure rejection) {}

  /** Returns the milliseconds to wait before the next connection, or throws to give up. */
  long onFailure(DeliveryFailure failure);
}
