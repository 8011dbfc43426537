package io.qwp.client;

import io.qwp.client.error.RowException;
import io.qwp.client.sender.internal.SenderSession;
import java.util.Iterator;
import java.util.stream.Stream;

/**
 * Writes objects to one table through a sender, under its triggers, limits and transaction.
 *
 * <p>A row that is refused throws {@link RowException} with its index in the call. Nothing of it is
 * staged, and the rows before it are. The writer is used on the sender's thread, until that closes.
 */
public final class TableWriter<T> {
  private final SessionSender sender;
  private final String table;
  private final CompiledSteps<T> steps;
  private final OpenRow openRow;

  TableWriter(SessionSender sender, String table, RowSchema<T> schema) {
    this.sender = sender;
    this.table = table;
    steps = schema.steps();
    openRow = new OpenRow(sender, schema.columnNames().size());
  }

  /** Adds one row to the sender's batch, and flushes the batch if that reaches a trigger. */
  public void write(T row) {
    write(row, 0);
  }

  /**
   * Writes the rows in order. If one is refused, the rows before it stay in the batch, and the rest
   * are not written.
   */
  public void writeAll(Iterable<? extends T> rows) {
    writeAll(rows.iterator());
  }

  /** Writes the stream's rows in order, on the calling thread. */
  public void writeAll(Stream<? extends T> rows) {
    writeAll(rows.iterator());
  }

  private void writeAll(Iterator<? extends T> rows) {
    for (long index = 0; rows.hasNext(); index++) {
      write(rows.next(), index);
    }
  }

  private void write(T row, long index) {
    SenderSession session = sender.session();
    session.beginRow(table);
    try {
      steps.write(row, openRow);
    } catch (RowException e) {
      throw e.atIndex(index);
    } finally {
      // A getter may have thrown in the middle of the row.
      session.cancelRow();
    }
  }
}
