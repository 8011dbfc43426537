package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;

/** Shows a trial's rows through one reused row, whose strings suit the peers: Java strings. */
public final class RowMaker implements LongFunction<RowData> {
  private static final int DISTINCT_BINARY_ROWS = 4000;

  private final Shape shape;
  private final int numbers;
  private final StringData[][] symbols;
  private final Object[] values;
  private final StringData[] tables;
  private final GenericRowData data;

  public RowMaker(Trial trial) {
    shape = trial.shape();
    numbers = shape.numberColumns().size();
    symbols = new StringData[shape.symbolColumns().size()][];
    Arrays.setAll(symbols, column -> strings(shape.symbols(column)));
    values = shape.choices().stream().map(RowMaker::toInternal).toArray();
    tables = strings(trial.tables());
    data = new GenericRowData(symbols.length + numbers + (tables.length > 1 ? 2 : 1));
  }

  /** Rows as they come out of a shuffle. To be cheap to make, all but their timestamps repeat. */
  public LongFunction<RowData> binary(RowType type) {
    RowDataSerializer serializer = new RowDataSerializer(type);
    BinaryRowData[] made = new BinaryRowData[DISTINCT_BINARY_ROWS];
    Arrays.setAll(made, row -> serializer.toBinaryRow(apply(row)).copy());
    return row -> {
      BinaryRowData binary = made[(int) (row % DISTINCT_BINARY_ROWS)];
      binary.setTimestamp(symbols.length + numbers, timestamp(row), 6);
      return binary;
    };
  }

  @Override
  public RowData apply(long row) {
    int field = 0;
    for (int column = 0; column < symbols.length; column++) {
      data.setField(field++, symbols[column][shape.symbolIndex(column, row)]);
    }
    for (int column = 0; column < numbers; column++) {
      data.setField(field++, shape.isNull(column, row) ? null : values[shape.choice(column, row)]);
    }
    data.setField(field++, timestamp(row));
    if (tables.length > 1) {
      data.setField(field, tables[(int) (row % tables.length)]);
    }
    return data;
  }

  private TimestampData timestamp(long row) {
    long micros = shape.micros(row);
    return TimestampData.fromEpochMillis(micros / 1000, (int) (micros % 1000) * 1000);
  }

  private static Object toInternal(Object value) {
    if (value instanceof BigDecimal decimal) {
      return DecimalData.fromBigDecimal(decimal, Numbers.PRECISION, Numbers.SCALE);
    }
    return value instanceof double[] array ? new GenericArrayData(array) : value;
  }

  private static StringData[] strings(List<String> texts) {
    return texts.stream().map(StringData::fromString).toArray(StringData[]::new);
  }
}
