package io.qwp.benchmarks.flink;

import io.questdb.client.Sender;
import io.questdb.client.std.Decimal64;
import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.time.temporal.ChronoUnit;
import java.util.function.BiConsumer;
import org.apache.flink.table.data.RowData;

/**
 * Puts a row of the current trial into an ILP sender. It looks for NULL only where there is any.
 */
final class IlpRowData implements BiConsumer<Sender, RowData> {
  private final Shape shape = Trial.current().shape();
  private final String table = Trial.current().table();
  private final String[] symbols = shape.symbolColumns().toArray(String[]::new);
  private final String[] numbers = shape.numberColumns().toArray(String[]::new);
  private final int timestamp = symbols.length + numbers.length;
  private final Decimal64 decimal = new Decimal64();

  @Override
  public void accept(Sender sender, RowData row) {
    sender.table(shape.tables() > 1 ? row.getString(timestamp + 1).toString() : table);
    for (int field = 0; field < symbols.length; field++) {
      String text = row.getString(field).toString();
      if (shape.hasSymbols()) {
        sender.symbol(symbols[field], text);
      } else {
        sender.stringColumn(symbols[field], text);
      }
    }
    for (int field = symbols.length; field < timestamp; field++) {
      if (shape == Shape.NULLS && row.isNullAt(field)) {
        continue;
      }
      String name = numbers[field - symbols.length];
      switch (shape.numbers()) {
        case DOUBLE -> sender.doubleColumn(name, row.getDouble(field));
        case LONG -> sender.longColumn(name, row.getLong(field));
        case ARRAY -> sender.doubleArray(name, row.getArray(field).toDoubleArray());
        case DECIMAL -> {
          decimal.of(ChecksumWriter.unscaled(row, field), Numbers.SCALE);
          sender.decimalColumn(name, decimal);
        }
      }
    }
    sender.at(ChecksumWriter.micros(row, timestamp), ChronoUnit.MICROS);
  }
}
