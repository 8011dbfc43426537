package io.qwp.client.table.scan;

import java.io.Serializable;

/** Where a read goes on, such that no row is lost or repeated. {@link PositionCodec} stores one. */
public sealed interface Position extends Serializable permits RangePosition, TailPosition {

  /** No row that is still to come has an earlier timestamp. */
  long time();
}
