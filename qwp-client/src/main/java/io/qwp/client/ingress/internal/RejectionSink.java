package io.qwp.client.ingress.internal;

import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;

/**
 * Receives the rows that a server rejects, so that delivery can continue without them. It is called
 * on the delivery thread.
 */
public interface RejectionSink {
  /** Whether {@link #setAside} can keep rows. If not, a rejection ends the delivery. */
  boolean setsAside();

  /** Stores and reports the rejected rows of these frames, or throws to stop the delivery. */
  void setAside(FrameRejectedException cause, long firstFrame, long lastFrame, RejectedRows rows);

  /**
   * Whether the frames belong to several borrowers of a pool, so that one rejection must not delay
   * the others for long.
   */
  default boolean isShared() {
    return false;
  }

  /**
   * Offers the sink a rejected transaction that would otherwise stop the delivery.
   *
   * @return true if the sink has taken it, so that delivery continues without it
   */
  default boolean takesOver(QwpException cause, long firstFrame, long lastFrame) {
    return false;
  }
}
