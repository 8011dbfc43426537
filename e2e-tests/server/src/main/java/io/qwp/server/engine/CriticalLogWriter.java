package io.qwp.server.engine;

import io.questdb.log.LogFactory;
import io.questdb.log.LogLevel;
import io.questdb.log.LogRecordUtf8Sink;
import io.questdb.log.LogWriter;
import io.questdb.mp.RingQueue;
import io.questdb.mp.SCSequence;
import io.questdb.mp.SynchronizedJob;

/**
 * Prints the engine's critical records to {@code System.err}. QuestDB's own console writer adds
 * advisories and writes to file descriptor 1, which test runners use for their own protocol.
 */
public final class CriticalLogWriter extends SynchronizedJob implements LogWriter {
  private final RingQueue<LogRecordUtf8Sink> ring;
  private final SCSequence sequence;

  /** Called by QuestDB through reflection. */
  public CriticalLogWriter(RingQueue<LogRecordUtf8Sink> ring, SCSequence sequence, int level) {
    this.ring = ring;
    this.sequence = sequence;
  }

  @Override
  public void bindProperties(LogFactory factory) {}

  @Override
  protected boolean runSerially() {
    sequence.consumeAll(ring, CriticalLogWriter::print);
    // Returning true would tell the logging thread that there was work, and make it spin for
    // seconds.
    return false;
  }

  private static void print(LogRecordUtf8Sink record) {
    if (record.getLevel() == LogLevel.CRITICAL) {
      System.err.print(record);
    }
  }
}
