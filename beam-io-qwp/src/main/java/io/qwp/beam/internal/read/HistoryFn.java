package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.Position;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.values.TupleTag;

/**
 * Reads one historical range of a continuous read, and then emits its final position for {@link
 * AdoptHistoryFn}.
 */
@DoFn.BoundedPerElement
final class HistoryFn extends CursorFn {
  static final TupleTag<RowChunk> ROWS = new TupleTag<>("rows");
  static final TupleTag<TailState> READ = new TupleTag<>("read");

  private static final long serialVersionUID = 1L;

  HistoryFn(ReadSettings settings, Schema schema) {
    super(settings, schema);
  }

  @ProcessElement
  public void read(RestrictionTracker<TailState, TailState> tracker, MultiOutputReceiver out) {
    TailState state = tracker.currentRestriction();
    Position position = state.position();
    if (position == null) {
      return;
    }
    ScanCursor cursor = resumeAt(position);
    // Claiming the current state again detects a checkpoint before the cursor moves past it.
    while (tracker.tryClaim(state)) {
      List<ScanStep> steps = cursor.poll();
      RowChunk chunk = session().read(steps, Long.MAX_VALUE);
      long rowsLeft = Math.max(0, state.rowsAhead() - chunk.rows().size());
      state = new TailState(cursor.position(), rowsLeft);
      if (!tracker.tryClaim(cursor.isFinished() ? TailState.DONE : state)) {
        return;
      }
      chunk.emit(out.get(ROWS));
      if (cursor.isFinished()) {
        out.get(READ).output(state);
      }
    }
  }
}
