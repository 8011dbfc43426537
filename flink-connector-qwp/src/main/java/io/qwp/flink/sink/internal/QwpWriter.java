package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.log.PreparedLog;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;

/** A writer of this sink. Its state is the markers of its recent logs. */
@Internal
public interface QwpWriter<T>
    extends CommittingSinkWriter<T, PreparedLog>, StatefulSinkWriter<T, PreparedLog> {}
