package io.qwp.client.table.write.internal;

/** Why the row being written is bad. It has no stack trace, as a stream may be full of bad rows. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean lossy;

  Refusal(String reason, boolean lossy) {
    super(reason, null, false, false);
    this.lossy = lossy;
  }

  /** Whether allowing lossy values would let the row through. */
  boolean isLossy() {
    return lossy;
  }
}
