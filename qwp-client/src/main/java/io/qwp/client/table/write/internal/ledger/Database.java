package io.qwp.client.table.write.internal.ledger;

import io.qwp.client.table.schema.internal.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/**
 * The queries that the commit protocol makes of the ledger and of the target tables. No call is
 * retried.
 */
public interface Database {
  /** The database's id, which does not depend on its address. */
  String id();

  ServerClock clock();

  /**
   * The time after which the server closes a silent connection. Empty if there is none or it is
   * hidden.
   */
  Optional<Duration> idleTimeout();

  /** A writer's entries, with every write that was acknowledged before this call. */
  List<LedgerEntry> read(WriterId writer);

  /** Adds the entry, or replaces the one of the same committer. */
  void write(WriterId writer, LedgerEntry entry);

  /** Writes the entry, and returns the writer's entries with every write that came before it. */
  List<LedgerEntry> writeThenRead(WriterId writer, LedgerEntry entry);

  List<WalPosition> positions(List<String> tables);

  /**
   * How many of the table's WAL transactions up to the position still exist. Empty if that is
   * unknown, as when the table was replaced.
   */
  OptionalLong survivingTransactions(WalPosition position);

  /** Gives the row id of each acknowledged row within both ranges, their ends included. */
  void forEachRowId(
      TableSchema table,
      LongSummaryStatistics times,
      LongSummaryStatistics ids,
      LongConsumer action);
}
