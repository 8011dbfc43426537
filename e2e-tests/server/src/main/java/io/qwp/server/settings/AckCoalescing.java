package io.qwp.server.settings;

/** How many consecutive self-committing frames of one socket read share a commit and an OK. */
public enum AckCoalescing {
  /** Each frame has its own. */
  NONE,
  /** Up to eight, as on a real server. */
  FULL,
  /** A number from one to eight that changes with every OK. */
  VARIED
}
