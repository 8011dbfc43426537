package io.qwp.client.table.write.internal;

import java.security.SecureRandom;

/** The id and the time for the row being written, where it brings none of its own. */
final class RowStamps {
  private long nextId = new SecureRandom().nextLong();
  private long lastMicros;
  private boolean given;
  private long givenId;
  private long givenMicros;

  /** From now on rows count up from a random base, and read the clock. */
  void generate() {
    given = false;
  }

  /** From now on rows get these values. */
  void use(long id, long micros) {
    given = true;
    givenId = id;
    givenMicros = micros;
  }

  long id() {
    if (given) {
      return givenId;
    }
    if (nextId == Long.MIN_VALUE) {
      // QuestDB's NULL.
      nextId++;
    }
    return nextId++;
  }

  long micros(boolean mustDiffer) {
    if (given) {
      return givenMicros;
    }
    long now = System.currentTimeMillis() * 1000;
    if (mustDiffer) {
      lastMicros = Math.max(now, lastMicros + 1);
      return lastMicros;
    }
    return now;
  }
}
