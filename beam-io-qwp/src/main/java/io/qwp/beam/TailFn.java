package io.qwp.beam;

import io.qwp.client.table.scan.ScanStep;
import io.qwp.client.table.scan.Tail;
import io.qwp.client.table.scan.TailPosition;
import io.qwp.client.table.scan.TimeColumn;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.Timestamp;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.splittabledofn.ManualWatermarkEstimator;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.splittabledofn.WatermarkEstimators;
import org.jspecify.annotations.Nullable;

/** Follows a table. Its watermark is the timestamp before which no further row will be read. */
@DoFn.UnboundedPerElement
final class TailFn extends ScanFn<TailState, RowChunk> {
  private static final long serialVersionUID = 1L;

  /** Outlives a checkpoint, since only it knows for how long the newest rows have been visible. */
  private transient @Nullable Tail tail;

  TailFn(ReadSettings settings, Schema schema) {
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

  @GetInitialWatermarkEstimatorState
  public org.joda.time.Instant initialWatermark(@Timestamp org.joda.time.Instant planned) {
    return planned;
  }

  @NewWatermarkEstimator
  public WatermarkEstimators.Manual watermark(
      @WatermarkEstimatorState org.joda.time.Instant state) {
    return new WatermarkEstimators.Manual(state);
  }

  @ProcessElement
  public ProcessContinuation read(
      RestrictionTracker<TailState, TailState> tracker,
      ManualWatermarkEstimator<org.joda.time.Instant> watermark,
      OutputReceiver<RowChunk> out) {
    TailState state = tracker.currentRestriction();
    TailPosition position = state.position();
    if (position == null) {
      return ProcessContinuation.stop();
    }
    ScanSession session = session();
    Tail cursor = resumeAt(position, session);
    TimeColumn time = Tail.timeOf(session.scan());
    long end = settings.timeRange(time).to();
    // Claiming nothing new finds a checkpoint before the cursor has moved past it.
    while (tracker.tryClaim(state) && state.position() != null) {
      Duration delay = cursor.delay();
      if (!delay.isZero()) {
        return ProcessContinuation.resume()
            .withResumeDelay(org.joda.time.Duration.millis(delay.toMillis() + 1));
      }
      List<ScanStep> steps = cursor.poll();
      long reached = cursor.position().time();
      state =
          reached >= end ? TailState.DONE : new TailState(cursor.position(), session.rowsAhead());
      if (!tracker.tryClaim(state)) {
        break;
      }
      session.read(steps, end).emit(out);
      watermark.setWatermark(org.joda.time.Instant.ofEpochMilli(RowReader.toMillis(time, reached)));
    }
    return ProcessContinuation.stop();
  }

  private Tail resumeAt(TailPosition position, ScanSession session) {
    if (tail == null || !tail.position().equals(position)) {
      if (tail != null) {
        tail.close();
      }
      tail = new Tail(session.client(), session.scan(), settings.tail, position, session);
    }
    return tail;
  }
}
