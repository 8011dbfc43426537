package io.qwp.server.egress;

import io.questdb.cairo.CairoEngine;
import io.questdb.cairo.TableReader;
import io.questdb.cairo.sql.PageFrame;
import io.questdb.cairo.sql.PageFrameAddressCache;
import io.questdb.cairo.sql.PageFrameCursor;
import io.questdb.cairo.sql.PageFrameMemoryPool;
import io.questdb.cairo.sql.PageFrameMemoryRecord;
import io.questdb.cairo.sql.PartitionFormat;
import io.questdb.cairo.sql.PartitionFrameCursorFactory;
import io.questdb.cairo.sql.RecordCursorFactory;
import io.questdb.griffin.SqlException;
import io.questdb.griffin.SqlExecutionContext;
import io.qwp.server.wire.Status;
import org.jspecify.annotations.Nullable;

/** Reads a plain ascending scan column by column, straight from the table's mapped files. */
final class PageFrameSource implements RowSource {
  /** Small enough that a step with long strings cannot exceed the byte limit by much. */
  private static final int ROWS_PER_STEP = 512;

  private final PageFrameCursor cursor;
  private final StagedRows rows;
  private final PageFrameAddressCache addresses = new PageFrameAddressCache();
  private final PageFrameMemoryPool memory = new PageFrameMemoryPool(1);
  private final PageFrameMemoryRecord record =
      new PageFrameMemoryRecord(PageFrameMemoryRecord.RECORD_A_LETTER);

  private @Nullable PageFrame frame;
  private int frames;
  private long position;
  private long frameRows;

  private PageFrameSource(RecordCursorFactory factory, PageFrameCursor cursor, StagedRows rows) {
    this.cursor = cursor;
    this.rows = rows;
    addresses.of(factory.getMetadata(), cursor.getColumnIndexes(), false);
    memory.of(addresses);
    record.of(cursor);
  }

  static boolean canRead(RecordCursorFactory factory, CairoEngine engine) {
    if (!factory.supportsPageFrameCursor()
        || factory.getScanDirection() != RecordCursorFactory.SCAN_DIRECTION_FORWARD) {
      return false;
    }
    RecordCursorFactory scan = factory;
    while (scan != null && scan.getTableToken() == null) {
      scan = scan.getBaseFactory();
    }
    if (scan == null) {
      return false;
    }
    try (TableReader reader = engine.getReader(scan.getTableToken())) {
      return !reader.hasParquetPartitions();
    }
  }

  static RowSource open(RecordCursorFactory factory, SqlExecutionContext context)
      throws SqlException {
    PageFrameCursor cursor =
        factory.getPageFrameCursor(context, PartitionFrameCursorFactory.ORDER_ASC);
    try {
      return new PageFrameSource(factory, cursor, new StagedRows(factory.getMetadata(), cursor));
    } catch (RuntimeException e) {
      cursor.close();
      throw e;
    }
  }

  @Override
  public StagedRows rows() {
    return rows;
  }

  @Override
  public boolean fill(int maxRows, int maxBytes) {
    while (rows.count() < maxRows && rows.variableBytes() <= maxBytes) {
      if (frame == null || position == frameRows) {
        frame = cursor.next();
        if (frame == null) {
          return false;
        }
        enter(frame);
      }
      int step =
          (int) Math.min(frameRows - position, Math.min(maxRows - rows.count(), ROWS_PER_STEP));
      rows.add(frame, record, position, step);
      position += step;
    }
    return true;
  }

  @Override
  public void close() {
    rows.close();
    record.close();
    memory.close();
    addresses.close();
    cursor.close();
  }

  private void enter(PageFrame next) {
    if (next.getFormat() != PartitionFormat.NATIVE) {
      throw Status.INTERNAL_ERROR.because("a partition became Parquet as the query started");
    }
    addresses.add(frames, next);
    record.init(memory.navigateTo(frames++));
    frameRows = next.getPartitionHi() - next.getPartitionLo();
    position = 0;
  }
}
