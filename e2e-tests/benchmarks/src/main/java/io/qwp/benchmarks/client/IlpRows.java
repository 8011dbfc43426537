package io.qwp.benchmarks.client;

import io.questdb.client.Sender;
import io.questdb.client.std.Decimal64;
import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.time.temporal.ChronoUnit;
import java.util.function.LongConsumer;

/** Writes the row with an index through QuestDB's ILP sender. */
final class IlpRows implements LongConsumer {
  private final Sender sender;
  private final Trial trial;
  private final Shape shape;
  private final String[] symbols;
  private final String[] numbers;
  private final Decimal64 decimal = new Decimal64();

  IlpRows(Sender sender, Trial trial) {
    this.sender = sender;
    this.trial = trial;
    shape = trial.shape();
    symbols = shape.symbolColumns().toArray(String[]::new);
    numbers = shape.numberColumns().toArray(String[]::new);
  }

  @Override
  public void accept(long row) {
    sender.table(trial.table(row));
    for (int column = 0; column < symbols.length; column++) {
      if (shape.hasSymbols()) {
        sender.symbol(symbols[column], shape.symbol(column, row));
      } else {
        sender.stringColumn(symbols[column], shape.symbol(column, row));
      }
    }
    for (int column = 0; column < numbers.length; column++) {
      if (shape.isNull(column, row)) {
        continue;
      }
      switch (shape.numbers()) {
        case DOUBLE -> sender.doubleColumn(numbers[column], Numbers.doubleValue(column, row));
        case LONG -> sender.longColumn(numbers[column], Numbers.longValue(column, row));
        case ARRAY -> sender.doubleArray(numbers[column], Numbers.arrayValue(column, row));
        case DECIMAL -> {
          decimal.of(Numbers.unscaledValue(column, row), Numbers.SCALE);
          sender.decimalColumn(numbers[column], decimal);
        }
      }
    }
    sender.at(shape.micros(row), ChronoUnit.MICROS);
  }
}
