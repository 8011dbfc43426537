package io.qwp.client.config;

/** What a sender's flush waits for. */
public enum FlushWait {
  /** The rows being in the memory queue or the journal. */
  NONE,
  /** The server's acknowledgement. */
  ACK,
  /** The server's durable acknowledgement. */
  DURABLE
}
