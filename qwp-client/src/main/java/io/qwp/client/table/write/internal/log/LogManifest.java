package io.qwp.client.table.write.internal.log;

import io.qwp.client.table.write.internal.ledger.Origin;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a finished transaction log. It holds everything that a replay needs, except frames that
 * are in a file.
 *
 * <p>A manifest with no transactions is a marker. A marker states that the writer's logs up to its
 * sequence should be in the database, so that their loss is detected even while no new rows arrive.
 *
 * @param sequence increases by one with each log of the writer; logs must commit in this order
 * @param rowsBefore the number of rows in the writer's earlier logs
 * @param directory holds the files of all writers; null if there is none
 * @param inline the frames, or null if they are in a file
 */
public record LogManifest(
    WriterId writer,
    Origin origin,
    long sequence,
    long rowsBefore,
    long createdMicros,
    @Nullable String directory,
    List<LoggedTable> tables,
    List<Transaction> transactions,
    long bytes,
    @Nullable ByteBuffer inline) {
  /** Consecutive frames that start at an offset in the log. */
  public record Transaction(long offset, int frames, long rows) {}

  /** The id of the database that it was written for; empty in version 1. */
  public String database() {
    return origin.database();
  }

  public long rows() {
    return transactions.stream().mapToLong(Transaction::rows).sum();
  }

  public boolean isMarker() {
    return transactions.isEmpty();
  }

  /** The marker for this log and those before it. */
  public LogManifest marker(long micros) {
    return new LogManifest(
        writer,
        origin,
        sequence,
        rowsBefore + rows(),
        micros,
        directory,
        List.of(),
        List.of(),
        0,
        null);
  }

  /**
   * Whether another job wrote this log for another database, as when a savepoint is tried on a
   * staging server. If the same job finds another database, that counts as a loss of its own.
   */
  public boolean isForeignTo(String job, String databaseId) {
    return !database().equals(databaseId) && !writer.job().equals(job);
  }

  /** Returns a copy that does not share the writer's buffer. */
  public LogManifest copy() {
    ByteBuffer own =
        inline == null ? null : ByteBuffer.allocate(inline.limit()).put(inline.duplicate()).flip();
    return new LogManifest(
        writer,
        origin,
        sequence,
        rowsBefore,
        createdMicros,
        directory,
        tables,
        transactions,
        bytes,
        own);
  }

  public List<String> tableNames() {
    return tables.stream().map(table -> table.definition().name()).toList();
  }

  public TransactionKey keyOf(int transaction) {
    return new TransactionKey(writer, sequence, transaction);
  }

  @Override
  public String toString() {
    return "log %d of writer %s (%d rows)".formatted(sequence, writer, rows());
  }
}
