package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.Position;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.splittabledofn.ManualWatermarkEstimator;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.splittabledofn.WatermarkEstimators;

/** Follows a table. Only rows that arrive late have a timestamp before its watermark. */
@DoFn.UnboundedPerElement
final class TailFn extends CursorFn {
  private static final long serialVersionUID = 1L;

  /** The runner stores the position whenever a call ends, so a large one makes a call last. */
  private static final long STORED_BYTES_PER_MILLI = 10_000;

  TailFn(ReadSettings settings, Schema schema) {
    super(settings, schema);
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
      OutputReceiver<RowChunk> out)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    TailState state = tracker.currentRestriction();
    Position position = state.position();
    if (position == null) {
      return ProcessContinuation.stop();
    }
    ScanSession session = session();
    ScanCursor cursor = resumeAt(position);
    TimeColumn time = session.scan().followedTime();
    long end = settings.timeRange(time).to();
    // Claiming nothing new finds a checkpoint before the cursor has moved past it.
    while (tracker.tryClaim(state) && state.position() != null) {
      Duration delay = cursor.delay();
      if (!delay.isZero()
          && delay
                  .plusNanos(System.nanoTime() - startNanos)
                  .compareTo(shortestCall(cursor.position()))
              >= 0) {
        return ProcessContinuation.resume()
            .withResumeDelay(org.joda.time.Duration.millis(delay.toMillis() + 1));
      }
      TimeUnit.NANOSECONDS.sleep(delay.toNanos());
      List<ScanStep> steps = cursor.poll();
      long reached = cursor.position().time();
      state =
          reached >= end ? TailState.DONE : new TailState(cursor.position(), session.rowsAhead());
      if (!tracker.tryClaim(state)) {
        break;
      }
      session.read(steps, end).emit(out);
      long millis =
          Math.max(RowReader.toMillis(time, reached), watermark.currentWatermark().getMillis());
      watermark.setWatermark(org.joda.time.Instant.ofEpochMilli(millis));
    }
    return ProcessContinuation.stop();
  }

  /** How long a call should go on, rather than end and be resumed. */
  private static Duration shortestCall(Position position) {
    long bytes = position instanceof TailPosition tail ? tail.storedBytes() : 0;
    return Duration.ofMillis(bytes / STORED_BYTES_PER_MILLI);
  }
}
