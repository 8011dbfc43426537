package io.qwp.server.ingress;

import io.questdb.cairo.ColumnType;
import io.questdb.cairo.TimestampDriver;
import io.questdb.cairo.wal.WalWriter;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.WireType;
import org.jspecify.annotations.Nullable;

/**
 * Appends a block's designated timestamps. This is the step that completes the block's rows in the
 * WAL.
 */
final class DesignatedTimestamps {
  /** The WAL stores each timestamp with its row number. */
  private static final long ENTRY_BYTES = 2L * Long.BYTES;

  private DesignatedTimestamps() {}

  /** Rows without a timestamp get the server's clock, read once for the block. */
  static void append(WalWriter writer, WalColumn target, @Nullable WireColumn source, int rows) {
    TimestampDriver driver = ColumnType.getTimestampDriver(target.type());
    long[] timestamps = inColumnUnit(source, target, rows, driver.getTicks());
    long entries = target.scratch(rows * ENTRY_BYTES);
    long firstRow = WalAccess.segmentRows(writer);
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    boolean ascending = true;
    for (int row = 0; row < rows; row++) {
      long timestamp = timestamps[row];
      Memory.putLong(entries + row * ENTRY_BYTES, timestamp);
      Memory.putLong(entries + row * ENTRY_BYTES + Long.BYTES, firstRow + row);
      if (timestamp < min) {
        min = timestamp;
      }
      if (timestamp >= max) {
        max = timestamp;
      } else {
        ascending = false;
      }
    }
    driver.validateBounds(min);
    driver.validateBounds(max);
    target.putRun(entries, rows * ENTRY_BYTES);
    WalAccess.endRows(writer, rows, min, max, ascending);
  }

  private static long[] inColumnUnit(
      @Nullable WireColumn source, WalColumn target, int rows, long now) {
    WireType unit =
        ColumnType.isTimestampNano(target.type()) ? WireType.TIMESTAMP_NANOS : WireType.TIMESTAMP;
    if (source != null && source.type() == unit && source.valueCount() == rows) {
      return source.decoded();
    }
    long[] timestamps = new long[rows];
    int index = 0;
    for (int row = 0; row < rows; row++) {
      timestamps[row] =
          source == null || source.isNull(row)
              ? now
              : Coercions.inUnitOf(target, source.type(), source.integer(index++));
    }
    return timestamps;
  }
}
