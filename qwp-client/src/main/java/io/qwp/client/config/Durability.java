package io.qwp.client.config;

/** The values of {@code sf_durability}, which say when the journal is synced to disk. */
public enum Durability {
  /** Each append is synced before it is accepted. */
  APPEND,
  /** The journal is synced at an interval, and when it is closed. */
  PERIODIC,
  /** The journal is never synced, so the operating system decides when it reaches the disk. */
  MEMORY
}
