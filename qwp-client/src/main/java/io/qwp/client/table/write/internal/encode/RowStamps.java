package io.qwp.client.table.write.internal.encode;

import java.security.SecureRandom;

/** Makes ids and times for rows that bring none. Not thread-safe. */
public final class RowStamps {
  /** Far from both ends, so that ids ascend and never reach QuestDB's NULL. */
  private long nextId = new SecureRandom().nextLong() >> 1;

  private long lastMicros;

  /** The next id, counting up from a random base. */
  public long id() {

    return nextId++;
  }

  /**
   * The present, in microseconds since 1970.
   *
   * @param mustDiffer whether it must be later than the last such time, even if ahead of the clock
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
