package io.qwp.benchmarks.flink;

import io.questdb.client.Sender;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.sink2.SinkWriter;

/** The least that a sink on QuestDB's ILP sender can do: no checks and no retries. */
final class IlpWriter<T> implements SinkWriter<T> {
  private final Sender sender;
  private final BiConsumer<Sender, T> mapping;

  IlpWriter(String connectString, BiConsumer<Sender, T> mapping) {
    sender = Sender.fromConfig(connectString);
    this.mapping = mapping;
  }

  @Override
  public void write(T element, Context context) {
    mapping.accept(sender, element);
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
