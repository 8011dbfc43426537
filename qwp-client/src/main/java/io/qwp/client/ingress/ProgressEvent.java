package io.qwp.client.ingress;

/** A watermark has moved up to {@code sequence}. */
public record ProgressEvent(Kind kind, long sequence) {
  /** Which watermark. */
  public enum Kind {
    /** The frames are in the replay queue or the journal. */
    PUBLISHED,
    /** The server has acknowledged them, durably if that was requested. */
    ACKNOWLEDGED
  }
}
