package io.qwp.server.settings;

/** The servers that the test server can stand in for. They differ in what the handshake grants. */
public enum Profile {
  /** QuestDB 10.0 to 10.2 with default settings, which grant nothing. */
  RELEASED,
  /** QuestDB 10.2 with {@code cairo.commit.mode=adaptive}: local durable acknowledgements. */
  ADAPTIVE,
  /** An Enterprise primary: replicated durable acknowledgements, after a throttled upload. */
  ENTERPRISE,
  /** The pull request that adds the rollback frame, and the row cap to the handshake. */
  ROLLBACK
}
