package io.qwp.beam;

import io.qwp.beam.internal.read.ReadCoders;
import java.io.Serializable;

/** The name under which Flink checkpoints of the first release hold {@link ReadCoders#ranges}. */
final class RangeCoder implements Serializable {
  private static final long serialVersionUID = 1L;

  private Object readResolve() {
    return ReadCoders.ranges();
  }
}
