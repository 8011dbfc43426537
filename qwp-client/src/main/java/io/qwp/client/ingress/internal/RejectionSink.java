package io.qwp.client.ingress.internal;

import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;

/** Takes the rows that a server refuses out of a delivery. Called on the delivery's thread. */
public interface RejectionSink {
  /** Whether {@link #setAside} can keep rows. If not, a rejection ends the delivery. */
  boolean setsAside();

  /** Makes the rows of these frames safe and reports them, or throws to end the delivery. */
  void setAside(FrameRejectedException cause, long firstFrame, long lastFrame, RejectedRows rows);

  /** Whether the frames are those of several callers, who must not wait long for each other. */
  default boolean isShared() {
    return false;
  }

  /**
   * Offers a transaction whose rejection is about to end the delivery.
   *
   * @return true if it has been taken over, so that the delivery goes on without it
   */
  default boolean takesOver(QwpException cause, long firstFrame, long lastFrame) {
    return false;
  }
}
