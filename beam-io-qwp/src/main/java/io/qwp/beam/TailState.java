package io.qwp.beam;

import io.qwp.beam.internal.read.ReadCoders;
import java.io.Serializable;

/** Keeps a class name that is stored in Flink checkpoints of the first release. */
final class TailState {
  private TailState() {}

  /** Deserializes as {@link ReadCoders#tailStates}. */
  static final class StateCoder implements Serializable {
    private static final long serialVersionUID = 1L;

    private Object readResolve() {
      return ReadCoders.tailStates();
    }
  }
}
