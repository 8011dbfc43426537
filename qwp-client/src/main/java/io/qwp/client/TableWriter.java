package io.qwp.client;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.error.RowException;
import io.qwp.client.ingress.internal.SenderSession;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes objects to one table through a sender, under its triggers, limits and transaction.
 *
 * <p>A row that is refused throws {@link RowException} with its index in the call. Nothing of it is
 * staged, and the rows before it are. The writer is used on the sender's thread, until that closes.
 */
public final class TableWriter<T> {
  private final SessionSender sender;
  private final String table;
  private final RowSchema<T> schema;
  private final WriteStep<T>[] steps;

  /** The buffer that each step wrote to last. */
  private final @Nullable ColumnBuffer[] columns;

  @SuppressWarnings("unchecked") // The array holds only the steps of this schema.
  TableWriter(SessionSender sender, String table, RowSchema<T> schema) {
    this.sender = sender;
    this.table = table;
    this.schema = schema;
    steps = schema.steps().toArray(WriteStep[]::new);
    columns = new ColumnBuffer[steps.length];
  }

  public void write(T row) {
    write(row, 0);
  }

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
      for (int i = 0; i < steps.length; i++) {
        ColumnBuffer column = steps[i].write(row, sender, session, columns[i]);
        if (column != columns[i]) {
          columns[i] = column;
        }
      }
      schema.end(row, sender);
    } catch (RowException e) {
      throw e.atIndex(index);
    } finally {
      // A getter may have thrown in the middle of the row.
      session.cancelRow();
    }
  }
}
