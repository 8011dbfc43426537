package io.qwp.client.journal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A step in draining a slot that another sender left behind.
 *
 * @param path the slot, or {@code sf_dir} if that could not be scanned
 * @param cause the failure behind the event, if any
 */
public record OrphanEvent(Kind kind, Path path, @Nullable Throwable cause) {
  /** What happened. */
  public enum Kind {
    /** The slot was adopted. */
    FOUND,
    /** Every frame was acknowledged, and the slot's files were deleted. */
    DRAINED,
    /** The slot has a running owner. */
    LOCKED,
    /** The drainer gave up, and marked the slot with {@code .failed}. */
    QUARANTINED,
    /** The directory or the slot could not be read. The next scan tries again. */
    SCAN_FAILED,
    /** No server grants the requested durable acknowledgements. The drainer keeps trying. */
    DURABLE_ACK_UNAVAILABLE,
    /** The drainer has stopped waiting for durable acknowledgements. */
    DURABLE_ACK_GIVEN_UP,
    /** Every server is a replica. The drainer keeps trying. */
    NO_PRIMARY
  }
}
