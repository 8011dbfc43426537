package io.qwp.client.table.write.internal.ledger;

import io.qwp.client.error.QwpException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** One committer's access to the ledger's entries for one writer. Not thread-safe. */
public final class WriterLedger {
  private final Database database;
  private final WriterId writer;

  /**
   * Entries whose write failed. They are written later with their claims closed, so that nobody
   * waits for them.
   */
  private final Deque<LedgerEntry> unwritten = new ArrayDeque<>();

  private String committer = WriterId.randomName();
  private Claim claim = Claim.NONE;

  public WriterLedger(Database database, WriterId writer) {
    this.database = database;
    this.writer = writer;
  }

  public List<LedgerEntry> read() {
    while (!unwritten.isEmpty()) {
      database.write(writer, unwritten.element());
      unwritten.remove();
    }
    return database.read(writer);
  }

  /** Records the claim, and returns what other committers had recorded by then. */
  public List<LedgerEntry> claim(Claim next, Progress progress) {
    claim = next;
    return others(writing(progress, entry -> database.writeThenRead(writer, entry)));
  }

  /** Closes this committer's claim, and records its progress. */
  public void record(Progress progress) {
    claim = claim.closed();
    writing(
        progress,
        entry -> {
          database.write(writer, entry);
          return entry;
        });
  }

  public List<LedgerEntry> others(List<LedgerEntry> entries) {
    return entries.stream().filter(entry -> !entry.committer().equals(committer)).toList();
  }

  private <R> R writing(Progress progress, Function<LedgerEntry, R> write) {
    try {
      return write.apply(new LedgerEntry(committer, claim, progress));
    } catch (QwpException e) {
      // The failed write may still arrive. Continue under a new name, so that it cannot
      // overwrite a later claim.
      unwritten.add(new LedgerEntry(committer, claim.closed(), progress));
      committer = WriterId.randomName();
      claim = Claim.NONE;
      throw e;
    }
  }
}
