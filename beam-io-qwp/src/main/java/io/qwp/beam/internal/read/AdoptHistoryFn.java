package io.qwp.beam.internal.read;

import static java.util.Objects.requireNonNull;

import io.qwp.client.table.scan.internal.position.TailPosition;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.KV;

/**
 * Runs once all historical ranges of a continuous read are finished. It merges their final
 * positions into the tail's position, so that the tail knows which rows have been delivered.
 */
final class AdoptHistoryFn extends ScanFn<KV<Integer, Iterable<TailState>>, TailState> {
  private static final long serialVersionUID = 1L;

  AdoptHistoryFn(ReadSettings settings, Schema schema) {
    super(settings, schema);
  }

  @ProcessElement
  public void adopt(ProcessContext context) {
    Iterable<TailState> states = context.element().getValue();
    TailPosition tail = null;
    for (TailState state : states) {
      tail = positionOf(state).isEndless() ? positionOf(state) : tail;
    }
    for (TailState state : states) {
      if (!positionOf(state).isEndless()) {
        tail = requireNonNull(tail).adopt(positionOf(state), session().scan(), session().tail());
      }
    }
    context.output(new TailState(requireNonNull(tail), 0));
  }

  private static TailPosition positionOf(TailState state) {
    return (TailPosition) requireNonNull(state.position());
  }
}
