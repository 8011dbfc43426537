package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.position.Position;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/** A splittable {@code DoFn} of a continuous read. Its restriction is the position of a cursor. */
abstract class CursorFn extends ScanFn<TailState, RowChunk> {
  private static final long serialVersionUID = 1L;

  /**
   * Kept between calls, so that resuming after a checkpoint does not restart the running query or
   * reset the cursor's timers.
   */
  private transient @Nullable ScanCursor cursor;

  CursorFn(ReadSettings settings, Schema schema) {
    super(settings, schema);
  }

  @GetInitialRestriction
  public TailState restriction(@Element TailState start) {
    return start;
  }

  @GetRestrictionCoder
  public Coder<TailState> restrictionCoder() {
    return new TailState.StateCoder();
  }

  @NewTracker
  public TailTracker tracker(@Restriction TailState state) {
    return new TailTracker(state);
  }

  @GetSize
  public double size(@Restriction TailState state) {
    return bytesOf((double) state.rowsAhead());
  }

  final ScanCursor resumeAt(Position position) {
    if (cursor == null || !cursor.position().equals(position)) {
      if (cursor != null) {
        cursor.close();
      }
      cursor = session().open(position);
    }
    return cursor;
  }
}
