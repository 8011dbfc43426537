package io.qwp.client.table.write.internal.encode;

import java.security.SecureRandom;

/** Generates ids and timestamps for rows that have none. Not thread-safe. */
public final class RowStamps {
  /** Starts far from both ends of the range, so that ids never overflow or equal QuestDB's NULL. */
  private long nextId = new SecureRandom().nextLong() >> 1;

  private long lastMicros;

  /** The next id, counting up from a random base. */
  public long id() {

    return nextId++;
  }

  /**
   * The current time, in microseconds since 1970.
   *
   * @param mustDiffer whether the result must be later than the previous one, even if that puts it
   *     ahead of the clock
   */
  public long micros(boolean mustDiffer) {
    long now = System.currentTimeMillis() * 1000;
    if (mustDiffer) {
      lastMicros = Math.max(now, lastMicros + 1);
      return lastMicros;
    }
    return now;
  }
}
