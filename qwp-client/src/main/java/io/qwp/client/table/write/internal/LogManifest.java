package io.qwp.client.table.write.internal;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finished transaction log: all that a replay needs, but for frames that are in a file.
 *
 * @param writerId is unique to one attempt of one writer
 * @param sequence rises with each log of the writer, in the order in which they must commit
 * @param directory holds a directory of logs and receipts for each writer; null if there is none
 * @param inline the frames, or null if they are in a file
 */
public record LogManifest(
    String writerId,
    long sequence,
    long createdMicros,
    @Nullable String directory,
    List<LoggedTable> tables,
    List<Transaction> transactions,
    long bytes,
    @Nullable ByteBuffer inline) {

  /** A run of frames that starts at a byte of the log. */
  public record Transaction(long offset, int frames, long rows) {}

  public long rows() {
    return transactions.stream().mapToLong(Transaction::rows).sum();
  }

  /** The same log with inline bytes of its own. */
  public LogManifest copy() {
    ByteBuffer own =
        inline == null ? null : ByteBuffer.allocate(inline.limit()).put(inline.duplicate()).flip();
    return new LogManifest(
        writerId, sequence, createdMicros, directory, tables, transactions, bytes, own);
  }

  OpenTransactions.Key keyOf(int transaction) {
    return new OpenTransactions.Key(writerId, sequence, transaction);
  }

  @Override
  public String toString() {
    return "log %d of writer %s (%d rows)".formatted(sequence, writerId, rows());
  }
}
