package io.qwp.flink.sink.internal;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Sink;

/** Flink 2's sink interface, which needs nothing added. */
@Internal
public interface SinkBase<T> extends Sink<T> {}
