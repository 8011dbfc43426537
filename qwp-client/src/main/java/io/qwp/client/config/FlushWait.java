package io.qwp.client.config;

/** The values of {@code flush_wait}, which say what a sender's flush waits for. */
public enum FlushWait {
  /** A flush returns once the rows are in the replay queue or the journal. */
  NONE,
  /** A flush waits for the server's acknowledgement. */
  ACK,
  /** A flush waits for the server's durable acknowledgement. */
  DURABLE
}
