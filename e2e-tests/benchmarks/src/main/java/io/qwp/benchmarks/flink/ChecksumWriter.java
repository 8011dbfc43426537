package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.Checksum;
import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;

/** Reads every field of every row. Its task starts before the source's first query. */
final class ChecksumWriter implements SinkWriter<RowData> {
  private final Trial trial = Trial.current();
  private final Shape shape = trial.shape();
  private final int symbols = shape.symbolColumns().size();
  private final int timestamp = symbols + shape.numberColumns().size();
  private final Checksum checksum = new Checksum();
  private long rows;

  ChecksumWriter() {
    trial.start();
  }

  static long micros(RowData row, int field) {
    TimestampData time = row.getTimestamp(field, 6);
    return time.getMillisecond() * 1000 + time.getNanoOfMillisecond() / 1000;
  }

  static long unscaled(RowData row, int field) {
    return row.getDecimal(field, Numbers.PRECISION, Numbers.SCALE).toUnscaledLong();
  }

  @Override
  public void write(RowData row, Context context) {
    for (int field = 0; field < symbols; field++) {
      checksum.addSymbol(row.getString(field));
    }
    for (int field = symbols; field < timestamp; field++) {
      if (shape == Shape.NULLS && row.isNullAt(field)) {
        continue;
      }
      switch (shape.numbers()) {
        case DOUBLE -> checksum.add(row.getDouble(field));
        case LONG -> checksum.add(row.getLong(field));
        case DECIMAL -> checksum.add(unscaled(row, field));
        case ARRAY -> add(row.getArray(field));
      }
    }
    checksum.add(micros(row, timestamp));
    if (++rows >= trial.rows()) {
      trial.finishRead(checksum);
    }
  }

  private void add(ArrayData array) {
    for (int i = 0; i < array.size(); i++) {
      checksum.add(array.getDouble(i));
    }
  }

  @Override
  public void flush(boolean endOfInput) {}

  @Override
  public void close() {}
}
