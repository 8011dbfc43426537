package io.qwp.client.table.scan.internal.position;

/**
 * The point from which a read can resume without losing or repeating a row. {@link PositionCodec}
 * serializes it.
 */
public sealed interface Position permits RangePosition, TailPosition, TailPositionV1 {

  /** Returns the watermark. Only late rows can still arrive with an earlier timestamp. */
  long time();

  /** Returns whether the read follows its table indefinitely. */
  boolean isEndless();
}
