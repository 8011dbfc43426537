package io.qwp.flink.source.enumerator;

import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.QwpSplitSerializer;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Serializes the enumerator's state. It reads every earlier version. */
@Internal
public final class EnumeratorStateSerializer implements SimpleVersionedSerializer<EnumeratorState> {
  private static final int VERSION = 2;

  private final QwpSplitSerializer splits = new QwpSplitSerializer();

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(EnumeratorState state) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(256);
    out.writeBoolean(state.planned());
    SimpleVersionedSerialization.writeVersionAndSerializeList(splits, state.unassigned(), out);
    out.writeInt(state.awaited().size());
    for (String splitId : new TreeSet<>(state.awaited())) {
      out.writeUTF(splitId);
    }
    return out.getCopyOfBuffer();
  }

  @Override
  public EnumeratorState deserialize(int version, byte[] serialized) throws IOException {
    if (version < 1 || version > VERSION) {
      throw new IOException(
          "The stored enumerator state has version %d, but this release reads only versions 1 to %d."
              .formatted(version, VERSION));
    }
    DataInputDeserializer in = new DataInputDeserializer(serialized);
    boolean planned = in.readBoolean();
    List<QwpSplit> unassigned =
        SimpleVersionedSerialization.readVersionAndDeserializeList(splits, in);
    Set<String> awaited = new TreeSet<>();
    for (int left = version == 1 ? 0 : in.readInt(); left > 0; left--) {
      awaited.add(in.readUTF());
    }
    return new EnumeratorState(planned, unassigned, awaited);
  }
}
