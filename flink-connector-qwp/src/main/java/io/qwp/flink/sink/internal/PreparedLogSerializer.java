package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.log.PreparedLog;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Puts the sink's committables in checkpoints. */
@Internal
public final class PreparedLogSerializer implements SimpleVersionedSerializer<PreparedLog> {
  @Override
  public int getVersion() {
    return PreparedLog.VERSION;
  }

  @Override
  public byte[] serialize(PreparedLog log) throws IOException {
    return log.toBytes();
  }

  @Override
  public PreparedLog deserialize(int version, byte[] bytes) throws IOException {
    return PreparedLog.fromBytes(version, bytes);
  }
}
