package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.TableBuffer;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.LossyKind;

/** The appender of DATE and timestamp columns, the designated one included. */
class TimeAppender extends Appender {
  static final int NANOS_PER_MILLI = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;

  private final boolean designated;
  private final int nanosPerUnit;
  private final int unitsPerMilli;
  private final long maxDesignatedMillis;

  TimeAppender(Slot slot) {
    super(slot);
    designated = buffer.name().equals(TableBuffer.DESIGNATED_TIMESTAMP);
    boolean nanos = column.equals(ColumnType.TIMESTAMP_NS);
    nanosPerUnit = nanos ? 1 : column.equals(ColumnType.DATE) ? NANOS_PER_MILLI : NANOS_PER_MICRO;
    unitsPerMilli = NANOS_PER_MILLI / nanosPerUnit;
    maxDesignatedMillis =
        (nanos ? Timestamps.MAX_DESIGNATED_NANOS : Timestamps.MAX_DESIGNATED_MICROS)
            / unitsPerMilli;
  }

  @Override
  void putTimestamp(long epochMillis, int nanoOfMilli) {
    if (designated && epochMillis < 0) {
      lose(LossyKind.BEFORE_1970, "a designated timestamp cannot be before 1970");
      buffer.appendLong(0);
      return;
    }
    if (designated && epochMillis > maxDesignatedMillis) {
      throw outOfRange();
    }
    // Dividing by a constant is several times faster than by a field.
    int units =
        nanosPerUnit == NANOS_PER_MICRO
            ? nanoOfMilli / NANOS_PER_MICRO
            : nanoOfMilli / nanosPerUnit;
    if (units * nanosPerUnit != nanoOfMilli) {
      lose(LossyKind.TIME_PRECISION, "it is finer than the column's unit");
    }
    long value;
    try {
      value = Timestamps.count(epochMillis, unitsPerMilli, units);
    } catch (ArithmeticException e) {
      throw outOfRange();
    }
    if (value == Long.MIN_VALUE) {
      loseToNull();
    } else {
      buffer.appendLong(value);
    }
  }

  @Override
  final void loseNull() {
    lose(LossyKind.NULL_TIMESTAMP, "it is the designated timestamp");
  }
}
