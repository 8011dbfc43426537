package io.qwp.client.config;

/** How a sender makes its first connection. */
public enum InitialConnect {
  /** Tries each endpoint once, and fails if none answers. */
  OFF,
  /** Blocks and retries until the limits for reconnecting are reached. */
  SYNC,
  /** Accepts rows at once, and connects in the background. */
  ASYNC
}
