package io.qwp.client.table.scan.internal.position;

/** Where a read goes on, such that no row is lost or repeated. {@link PositionCodec} stores one. */
public sealed interface Position permits RangePosition, TailPosition, TailPositionV1 {

  /** The watermark: of the rows still to come, only late ones have an earlier timestamp. */
  long time();

  /** Whether the read follows its table for ever. */
  boolean isEndless();
}
