package io.qwp.client.ingress.internal;

import io.qwp.client.config.Endpoint;

/** Steers a {@code DeliveryLoop}, and is called only on the loop's thread. */
public interface RetryPolicy {
  default void onConnected(Endpoint endpoint, ServerLimits serverLimits) {}

  /** The source has been acknowledged up to this sequence. */
  default void onProgress(long acknowledged) {}

  /** A rejection needs no retry: its rows are out of the way, or wait for their commit. */
  default void onDealtWith(DeliveryFailure rejection) {}

  /** Returns the milliseconds to wait before the next connection, or throws to give up. */
  long onFailure(DeliveryFailure failure);
}
