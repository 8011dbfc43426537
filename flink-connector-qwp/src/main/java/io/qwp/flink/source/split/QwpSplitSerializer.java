package io.qwp.flink.source.split;

import io.qwp.client.table.scan.internal.position.PositionCodec;
import io.qwp.client.table.scan.internal.position.TailPosition;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Serializes a split. */
@Internal
public final class QwpSplitSerializer implements SimpleVersionedSerializer<QwpSplit> {
  private static final int VERSION = 1;

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(QwpSplit split) throws IOException {
    long bytes = split.position() instanceof TailPosition tail ? tail.storedBytes() : 0;
    DataOutputSerializer out = new DataOutputSerializer(Math.toIntExact(bytes + 64));
    out.writeUTF(split.splitId());
    PositionCodec.write(split.position(), out);
    out.writeLong(split.rowsLeft());
    return out.getCopyOfBuffer();
  }

  @Override
  public QwpSplit deserialize(int version, byte[] serialized) throws IOException {
    if (version != VERSION) {
      throw new IOException(
          "The stored split has version %d, but this release reads only version %d."
              .formatted(version, VERSION));
    }
    DataInputDeserializer in = new DataInputDeserializer(serialized);
    return new QwpSplit(in.readUTF(), PositionCodec.read(in), in.readLong());
  }
}
