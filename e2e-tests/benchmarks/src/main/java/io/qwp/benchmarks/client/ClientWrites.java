package io.qwp.benchmarks.client;

import io.questdb.client.Sender;
import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Direction;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.client.QwpSender;
import io.qwp.client.RowSchema;
import io.qwp.client.TableWriter;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** One thread fills a plain table, in batches of 75,000 rows wherever batches are counted. */
public final class ClientWrites {
  public static final BenchCase CASE =
      new BenchCase(
          "client-write",
          Direction.WRITE,
          6_000_000,
          1_600_000,
          new Contender("qwp", ClientWrites::compiledWriter),
          List.of(
              new Contender("ILP/TCP", trial -> ilp(trial, trial.server().ilpTcp())),
              new Contender("ILP/HTTP", trial -> ilp(trial, trial.server().ilpHttp()))));

  private ClientWrites() {}

  public static void compiledWriter(Trial trial) {
    trial.createPlainTable();
    try (QwpSender sender = QwpSender.fromConfig(trial.server().qwp() + "auto_flush_rows=75000;")) {
      TableWriter<Cursor> writer = sender.writer(trial.table(), schema(trial.shape()));
      trial.start();
      for (Cursor cursor = new Cursor(); cursor.row < trial.rows(); cursor.row++) {
        writer.write(cursor);
      }
    }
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
    for (int i = 0; i < shape.numberColumns().size(); i++) {
      int column = i;
      String name = shape.numberColumns().get(i);
      if (shape.hasDoubles()) {
        schema.doubleColumn(name, cursor -> shape.doubleValue(column, cursor.row));
      } else {
        schema.longColumn(name, cursor -> shape.longValue(column, cursor.row));
      }
    }
    return schema.at(cursor -> shape.micros(cursor.row), ChronoUnit.MICROS).build();
  }

  private static void ilp(Trial trial, String connectString) {
    Shape shape = trial.shape();
    String[] symbols = shape.symbolColumns().toArray(String[]::new);
    String[] numbers = shape.numberColumns().toArray(String[]::new);
    trial.createPlainTable();
    try (Sender sender = Sender.fromConfig(connectString)) {
      trial.start();
      for (long row = 0; row < trial.rows(); row++) {
        sender.table(trial.table());
        for (int column = 0; column < symbols.length; column++) {
          if (shape.hasSymbols()) {
            sender.symbol(symbols[column], shape.symbol(column, row));
          } else {
            sender.stringColumn(symbols[column], shape.symbol(column, row));
          }
        }
        for (int column = 0; column < numbers.length; column++) {
          if (shape.hasDoubles()) {
            sender.doubleColumn(numbers[column], shape.doubleValue(column, row));
          } else {
            sender.longColumn(numbers[column], shape.longValue(column, row));
          }
        }
        sender.at(shape.micros(row), ChronoUnit.MICROS);
      }
      sender.flush();
    }
  }

  private static final class Cursor {
    long row;
  }
}
