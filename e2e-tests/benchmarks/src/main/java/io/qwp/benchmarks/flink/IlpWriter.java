package io.qwp.benchmarks.flink;

import io.questdb.client.Sender;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.time.temporal.ChronoUnit;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.table.data.RowData;

/** The least that a sink on QuestDB's ILP sender can do: no nulls, no checks and no retries. */
final class IlpWriter implements SinkWriter<RowData> {
  private final Shape shape = Trial.current().shape();
  private final String table = Trial.current().table();
  private final String[] symbols = shape.symbolColumns().toArray(String[]::new);
  private final String[] numbers = shape.numberColumns().toArray(String[]::new);
  private final Sender sender;

  IlpWriter(String connectString) {
    sender = Sender.fromConfig(connectString);
  }

  @Override
  public void write(RowData row, Context context) {
    int field = 0;
    sender.table(table);
    for (String name : symbols) {
      String text = row.getString(field++).toString();
      if (shape.hasSymbols()) {
        sender.symbol(name, text);
      } else {
        sender.stringColumn(name, text);
      }
    }
    for (String name : numbers) {
      if (shape.hasDoubles()) {
        sender.doubleColumn(name, row.getDouble(field++));
      } else {
        sender.longColumn(name, row.getLong(field++));
      }
    }
    sender.at(ChecksumWriter.micros(row, field), ChronoUnit.MICROS);
  }

  @Override
  public void flush(boolean endOfInput) {
    sender.flush();
  }

  @Override
  public void close() {
    sender.close();
  }
}
