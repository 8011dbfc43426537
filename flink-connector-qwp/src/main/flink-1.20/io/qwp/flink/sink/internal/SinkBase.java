package io.qwp.flink.sink.internal;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;

/** Flink 1.20's sink interface, without the method that it demands but no longer calls. */
@Internal
public interface SinkBase<T> extends Sink<T> {
  @Override
  @SuppressWarnings("deprecation")
  default SinkWriter<T> createWriter(InitContext context) {
    throw new UnsupportedOperationException("Create the writer with a WriterInitContext.");
  }
}
