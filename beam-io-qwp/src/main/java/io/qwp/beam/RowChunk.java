package io.qwp.beam;

import io.qwp.beam.internal.read.ReadCoders;
import java.io.Serializable;
import org.apache.beam.sdk.schemas.Schema;

/** Keeps a class name that is stored in Flink checkpoints of the first release. */
final class RowChunk {
  private RowChunk() {}

  /** Deserializes as {@link ReadCoders#chunks}. */
  record ChunkCoder(Schema schema) implements Serializable {
    private Object readResolve() {
      return ReadCoders.chunks(schema);
    }
  }
}
