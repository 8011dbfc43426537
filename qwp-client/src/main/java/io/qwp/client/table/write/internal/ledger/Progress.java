package io.qwp.client.table.write.internal.ledger;

import java.util.Comparator;
import java.util.List;

/**
 * How far a writer's logs are committed.
 *
 * @param committed the logs up to this sequence are in the database
 * @param rows how many rows those logs hold
 * @param micros when this was recorded, by the server's clock
 * @param positions the WAL positions of the writer's tables after those logs
 */
public record Progress(long committed, long rows, long micros, List<WalPosition> positions) {
  public static final Progress NONE = new Progress(0, 0, 0, List.of());

  /** The furthest that any committer has recorded. */
  public static Progress of(List<LedgerEntry> entries) {
    return entries.stream()
        .map(LedgerEntry::progress)
        .max(Comparator.comparingLong(Progress::committed).thenComparingLong(Progress::micros))
        .orElse(NONE);
  }
}
