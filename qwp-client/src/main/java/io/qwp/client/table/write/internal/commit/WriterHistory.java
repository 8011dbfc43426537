package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.ledger.LedgerEntry;
import io.qwp.client.table.write.internal.ledger.Progress;
import io.qwp.client.table.write.internal.ledger.ServerClock;
import io.qwp.client.table.write.internal.ledger.WalPosition;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.ledger.WriterLedger;
import io.qwp.client.table.write.internal.log.KeptLogs;
import io.qwp.client.table.write.internal.log.LogFiles;
import io.qwp.client.table.write.internal.log.LogManifest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A committer's record of one writer's logs: which should be in the database, and which the ledger
 * confirms.
 */
final class WriterHistory {
  private final WriterId writer;
  private final WriterLedger ledger;
  private final @Nullable LogFiles files;
  private final KeptLogs kept;
  private final long firstSequence;
  private Progress progress = Progress.NONE;

  /** The logs up to this sequence were acknowledged, and hold this many rows. */
  private long expected;

  private long expectedRows;

  /**
   * If the first log is foreign, the logs before it belong to another database and are not expected
   * here.
   */
  WriterHistory(
      Database database,
      LogManifest first,
      boolean foreign,
      @Nullable LogFiles files,
      Duration retention) {
    this.files = files;
    writer = first.writer();
    ledger = new WriterLedger(database, writer);
    kept = new KeptLogs(files, !foreign, retention);
    firstSequence = foreign ? first.sequence() : 1;
  }

  WriterId writer() {
    return writer;
  }

  WriterLedger ledger() {
    return ledger;
  }

  @Nullable LogFiles files() {
    return files;
  }

  KeptLogs kept() {
    return kept;
  }

  Progress progress() {
    return progress;
  }

  /** The first log that belongs in this database. */
  long firstSequence() {
    return firstSequence;
  }

  long expected() {
    return expected;
  }

  long expectedRows() {
    return expectedRows;
  }

  void expect(long sequence, long rows) {
    if (sequence > expected) {
      expected = sequence;
      expectedRows = rows;
    }
  }

  /** Reads the writer's progress from the ledger. */
  void refresh(ServerClock now) {
    Progress recorded = Progress.of(ledger.read());
    if (!recorded.equals(progress)) {
      progress = recorded;
      kept.stopRetention();
      kept.startRetention(recorded.committed(), now);
    }
  }

  /** Whether another committer has recorded the log since this one last looked. */
  boolean isOvertaken(List<LedgerEntry> entries, LogManifest log) {
    Progress recorded = Progress.of(entries);
    return recorded.committed() >= log.sequence() && !recorded.equals(progress);
  }

  /** Records that the logs up to a sequence are committed. */
  void record(long sequence, long rows, List<WalPosition> positions, ServerClock now) {
    Progress next = new Progress(sequence, rows, now.micros(), positions);
    ledger.record(next);
    progress = next;
    kept.startRetention(sequence, now);
  }
}
