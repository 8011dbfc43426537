package io.qwp.benchmarks.client;

import io.qwp.benchmarks.Numbers;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.client.QwpSender;
import io.qwp.client.RowSchema;
import io.qwp.client.TableWriter;
import io.qwp.client.types.QwpType;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Functions that write the row with an index through our sender. */
public final class QwpRows {
  /** A program builds its schema once. */
  private static final Map<Shape, RowSchema<Cursor>> SCHEMAS = new EnumMap<>(Shape.class);

  private QwpRows() {}

  public static LongConsumer compiled(QwpSender sender, Trial trial) {
    RowSchema<Cursor> schema = SCHEMAS.computeIfAbsent(trial.shape(), QwpRows::schema);
    List<TableWriter<Cursor>> writers =
        trial.tables().stream().map(table -> sender.writer(table, schema)).toList();
    TableWriter<Cursor> first = writers.get(0);
    Cursor cursor = new Cursor();
    return row -> {
      cursor.row = row;
      (writers.size() == 1 ? first : writers.get((int) (row % writers.size()))).write(cursor);
    };
  }

  public static LongConsumer fluent(QwpSender sender, Trial trial) {
    Shape shape = trial.shape();
    String[] symbols = shape.symbolColumns().toArray(String[]::new);
    String[] numbers = shape.numberColumns().toArray(String[]::new);
    boolean doubles = shape.numbers() == Numbers.DOUBLE;
    return row -> {
      sender.table(trial.table());
      for (int column = 0; column < symbols.length; column++) {
        sender.symbol(symbols[column], shape.symbol(column, row));
      }
      for (int column = 0; column < numbers.length; column++) {
        if (doubles) {
          sender.doubleColumn(numbers[column], Numbers.doubleValue(column, row));
        } else {
          sender.longColumn(numbers[column], Numbers.longValue(column, row));
        }
      }
      sender.at(shape.micros(row), ChronoUnit.MICROS);
    };
  }

  private static RowSchema<Cursor> schema(Shape shape) {
    RowSchema.Builder<Cursor> schema = RowSchema.builder();
    for (int i = 0; i < shape.symbolColumns().size(); i++) {
      int column = i;
      String name = shape.symbolColumns().get(i);
      if (shape.hasSymbols()) {
        schema.symbol(name, cursor -> shape.symbol(column, cursor.row));
      } else {
        schema.stringColumn(name, cursor -> shape.symbol(column, cursor.row));
      }
    }
    for (int column = 0; column < shape.numberColumns().size(); column++) {
      addNumber(schema, shape, column);
    }
    return schema.at(cursor -> shape.micros(cursor.row), ChronoUnit.MICROS).build();
  }

  private static void addNumber(RowSchema.Builder<Cursor> schema, Shape shape, int column) {
    String name = shape.numberColumns().get(column);
    if (shape == Shape.NULLS) {
      schema.column(
          name,
          QwpType.DOUBLE,
          at -> shape.isNull(column, at.row) ? null : Numbers.doubleValue(column, at.row));
      return;
    }
    switch (shape.numbers()) {
      case DOUBLE -> schema.doubleColumn(name, at -> shape.doubleValue(column, at.row));
      case LONG -> schema.longColumn(name, at -> Numbers.longValue(column, at.row));
      case ARRAY ->
          schema.column(name, QwpType.DOUBLE_ARRAY, at -> Numbers.arrayValue(column, at.row));
      case DECIMAL ->
          schema.decimalColumn(
              name, QwpType.DECIMAL64, Numbers.SCALE, at -> Numbers.decimalValue(column, at.row));
    }
  }

  private static final class Cursor {
    long row;
  }
}
