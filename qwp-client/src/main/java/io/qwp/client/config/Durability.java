package io.qwp.client.config;

/** When journalled frames are synced to disk. */
public enum Durability {
  /** Before they are accepted. */
  APPEND,
  /** At an interval, and at close. */
  PERIODIC,
  /** When the operating system chooses. */
  MEMORY
}
