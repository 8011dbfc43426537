package io.qwp.beam.internal.read;

import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;

/**
 * The coders between the steps of a read. Beam's Flink runner stores them in its checkpoints with
 * Java serialization, so a checkpoint restores only if their class names still resolve.
 */
public final class ReadCoders {
  private ReadCoders() {}

  /** The coder of the time ranges that a read is split into. */
  public static Coder<?> ranges() {
    return new RangeCoder();
  }

  /** The coder of a continuous read's position. */
  public static Coder<?> tailStates() {
    return new TailState.StateCoder();
  }

  /** The coder of chunks of rows with this schema. */
  public static Coder<?> chunks(Schema schema) {
    return new RowChunk.ChunkCoder(schema);
  }
}
