package io.qwp.client.config;

/** How a sender makes its first connection. */
public enum InitialConnect {
  /** Tries each endpoint once, and fails. */
  OFF,
  /** Blocks and retries until the reconnect budget is spent. */
  SYNC,
  /** Accepts rows at once, and connects in the background. */
  ASYNC
}
