package io.qwp.server.ingress;

import io.questdb.cairo.ColumnType;
import io.questdb.cairo.TimestampDriver;
import io.questdb.cairo.vm.MemoryPMARImpl;
import io.questdb.cairo.wal.WalWriter;
import io.qwp.server.wire.WireType;
import org.jspecify.annotations.Nullable;

/** Appends a block's designated timestamps, which is the step that turns its values into rows. */
final class DesignatedTimestamps {
  private DesignatedTimestamps() {}

  /** Rows without a timestamp get the server's clock, read once for the block. */
  static void append(WalWriter writer, WalColumn target, @Nullable WireColumn source, int rows) {
    TimestampDriver driver = ColumnType.getTimestampDriver(target.type());
    long[] timestamps = inColumnUnit(source, target, rows, driver.getTicks());
    MemoryPMARImpl data = target.data();
    long firstRow = WalAccess.segmentRows(writer);
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    boolean ascending = true;
    for (int row = 0; row < rows; row++) {
      long timestamp = timestamps[row];
      data.putLong128(timestamp, firstRow + row);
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
