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

/**
 * Polls a table for new rows and advances the watermark. A row is behind the watermark only if it
 * arrived later than the lateness allows.
 */
@DoFn.UnboundedPerElement
final class TailFn extends CursorFn {
  private static final long serialVersionUID = 1L;

  /**
   * The runner stores the position each time that a call returns. To bound that cost, a call lasts
   * at least one millisecond for every so many bytes of position.
   */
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
    // Claiming the current state again detects a checkpoint before the cursor moves past it.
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

  /** The minimum time that a call should keep polling before it returns and asks to be resumed. */
  private static Duration shortestCall(Position position) {
    long bytes = position instanceof TailPosition tail ? tail.storedBytes() : 0;
    return Duration.ofMillis(bytes / STORED_BYTES_PER_MILLI);
  }
}
