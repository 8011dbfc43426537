package io.qwp.client.sender.internal;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.RowException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.internal.values.Names;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.UndeliveredRow;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds rows one at a time, and flushes them to a back end. If a name, a value or a row is
 * invalid, only that row is discarded. One thread uses it at a time.
 */
public final class SenderSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SenderSession.class);

  private interface Step extends AutoCloseable {
    @Override
    void close();
  }

  private final StagedRows rows;
  private final SenderBackend backend;
  private final FlushPolicy policy;
  private final int maxNameBytes;
  private @Nullable StagedTable open;
  private boolean closed;

  public SenderSession(QwpConfig config, StagedRows rows, SenderBackend backend) {
    this.rows = rows;
    this.backend = backend;
    policy = new FlushPolicy(config, System::nanoTime);
    maxNameBytes = config.get(Keys.MAX_NAME_LEN);
  }

  public SenderBackend backend() {
    return backend;
  }

  /** Connects and returns this session, or closes it and throws. */
  public SenderSession connectOrClose() {
    try {
      backend.connect();
    } catch (RuntimeException e) {
      try (Step ignored = this::close) {
        throw e;
      }
    }
    return this;
  }

  /** Checks the names that a writer will use, ahead of its first row. */
  public void checkNames(String table, List<String> columns) {
    Names.checkTable(table, maxNameBytes);
    columns.forEach(column -> Names.checkColumn(column, maxNameBytes));
  }

  public void beginRow(String table) {
    if (open != null) {
      String unfinished = open.buffer.name();
      cancelRow();
      throw new IllegalStateException(
          "the previous row of table '%s' was not ended by at() or atNow(), and is discarded"
              .formatted(unfinished));
    }
    backend.beforeRow();
    try {
      open = rows.table(table);
    } catch (IllegalArgumentException e) {
      throw new RowException(table, null, e);
    }
  }

  public void checkRowOpen() {
    openTable();
  }

  /** The open row's column. Pass what an append to it throws to {@link #refuse}. */
  public ColumnBuffer column(CharSequence name, QwpType type) {
    TableBuffer table = openTable().buffer;
    try {
      if (name.isEmpty()) {
        throw new IllegalArgumentException("a column name may not be empty");
      }
      return table.rowColumn(name.toString(), type);
    } catch (RuntimeException e) {
      throw refuse(name, e);
    }
  }

  /** Whether a column that {@link #column} gave earlier can take the open row's value. */
  public boolean isInOpenRow(ColumnBuffer column) {
    return column.belongsTo(openTable().buffer);
  }

  /** Discards the open row because of a column's fault, and returns the exception to throw. */
  public RuntimeException refuse(@Nullable CharSequence column, RuntimeException fault) {
    StagedTable table = open;
    cancelRow();
    return table != null && fault instanceof IllegalArgumentException
        ? new RowException(table.buffer.name(), column == null ? null : column.toString(), fault)
        : fault;
  }

  /** Ends the row with a designated timestamp of type TIMESTAMP or TIMESTAMP_NANOS. */
  public void endRowAt(long timestamp, QwpType unit) {
    TableBuffer table = openTable().buffer;
    try {
      Timestamps.checkDesignated(timestamp, unit);
      table.rowColumn(TableBuffer.DESIGNATED_TIMESTAMP, unit).appendTimestamp(timestamp, unit);
    } catch (RuntimeException e) {
      throw refuse(TableBuffer.DESIGNATED_TIMESTAMP, e);
    }
    endRow();
  }

  /**
   * Ends the row with the server's clock as its time. A column that is named {@code timestamp} and
   * has another type refuses the row. In a table that a sender created, that is the designated
   * timestamp, and the server would store a number there as microseconds, whatever it counts.
   */
  public void endRowNow() {
    ColumnBuffer named = openTable().buffer.find(Names.DEFAULT_TIMESTAMP);
    if (named != null && !named.type().isTimestamp() && named.isSet()) {
      throw refuse(
          named.name(),
          new IllegalArgumentException(
              "a %s under this name has no time unit, yet the server would take it for the row's time where that is the designated timestamp's name; give the time with at(value, unit), or, if the column is an ordinary one, end the row with at(Instant.now())"
                  .formatted(named.type())));
    }
    endRow();
  }

  /** Stages the row, and flushes if that is due. If only the flush fails, the row stays staged. */
  public void endRow() {
    StagedTable table = openTable();
    int maxFrameBytes = backend.maxFrameBytes();
    long batchBytes = rows.byteSizeWith(table);
    try {
      if (!backend.encoder().fitsOpenRow(table.buffer, batchBytes, maxFrameBytes)) {
        throw rowTooLarge(table.buffer, maxFrameBytes);
      }
      backend.admitRow(table.buffer, table.sentRows, batchBytes);
    } catch (RuntimeException e) {
      throw refuse(null, e);
    }
    rows.commitRow(table, batchBytes);
    open = null;
    if (policy.isDue(rows.rowCount(), batchBytes, maxFrameBytes)) {
      backend.autoFlush();
    }
  }

  public void cancelRow() {
    if (open != null) {
      rows.cancelRow(open);
      open = null;
    }
  }

  /** Commits without waiting, and returns the last frame's sequence, or -1 for nothing. */
  public long commit() {
    checkNoOpenRow();
    return backend.commit();
  }

  /** Commits, and then waits as {@code flush_wait} says. */
  public void flush() {
    checkNoOpenRow();
    backend.flush();
  }

  private void checkNoOpenRow() {
    if (open != null) {
      throw new IllegalStateException(
          "a row of table '%s' is unfinished; end it with at() or atNow(), or call cancelRow()"
              .formatted(open.buffer.name()));
    }
  }

  public int pendingRows() {
    return rows.rowCount();
  }

  public long pendingBytes() {
    return rows.byteSize();
  }

  public long byteTrigger() {
    return policy.byteTrigger(backend.maxFrameBytes());
  }

  /**
   * Ends a lease: commits or discards as a close would, but keeps the connection. Whether or not it
   * throws, {@link #isReusable()} then says if the session can be lent again.
   */
  public void release() {
    finishAnd(backend::changeHands);
  }

  /** Whether the next borrower would find a working sender with nothing left in it. */
  public boolean isReusable() {
    return !closed && backend.isUsable() && !backend.hasRejection() && rows.sentRows() == 0;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try (policy) {
        finishAnd(backend::close);
      }
    }
  }

  /**
   * Finishes the pending rows and then runs {@code next}. The undelivered rows are attached to the
   * first failure.
   */
  private void finishAnd(Runnable next) {
    List<UndeliveredRow> undelivered = backend.undeliveredRows();
    try (Step ignored = next::run) {
      finish();
    } catch (QwpException e) {
      e.handBack(undelivered);
      throw e;
    }
  }

  private void finish() {
    if (open != null) {
      LOG.warn("Discarding a row of table '{}' that at() never ended", open.buffer.name());
      cancelRow();
    }
    try {
      backend.finish();
    } finally {
      if (rows.rowCount() > 0) {
        LOG.error("{} staged rows could not be published", rows.rowCount());
        backend.keepStagedRows("the sender could not publish the row before it ended");
        rows.discard();
      }
    }
  }

  private StagedTable openTable() {
    StagedTable table = open;
    if (table == null) {
      throw new IllegalStateException("table name must be set before adding columns");
    }
    return table;
  }

  private static SizeLimitException rowTooLarge(TableBuffer table, int maxFrameBytes) {
    return new SizeLimitException(
        SizeLimitException.Limit.ROW,
        "a row of table '%s' does not fit a frame of %d bytes, and is discarded; that limit is the lowest of the server's http.recv.buffer.size, max_frame_bytes and sf_max_segment_bytes, or max_datagram_size"
            .formatted(table.name(), maxFrameBytes));
  }
}
