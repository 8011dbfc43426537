package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;

/** Reads a range of timestamps, which the runner may split at any moment. */
@DoFn.BoundedPerElement
final class ReadRangeFn extends ScanFn<CountedRange, RowChunk> {
  private static final long serialVersionUID = 1L;

  ReadRangeFn(ReadSettings settings, Schema schema) {
    super(settings, schema);
  }

  @GetInitialRestriction
  public CountedRange restriction(@Element CountedRange range) {
    return range;
  }

  @GetRestrictionCoder
  public Coder<CountedRange> restrictionCoder() {
    return new RangeCoder();
  }

  @NewTracker
  public RangeTracker tracker(@Restriction CountedRange range) {
    return new RangeTracker(range);
  }

  @GetSize
  public double size(@Restriction CountedRange range) {
    return bytesOf((double) Math.max(1, range.rows()));
  }

  @ProcessElement
  public void read(
      RestrictionTracker<CountedRange, TimeRange> tracker, OutputReceiver<RowChunk> out) {
    ScanSession session = session();
    TimeRange range = tracker.currentRestriction().range();
    boolean indivisible = session.scan().timeIndex() < 0;
    try (RangeCursor cursor = session.open(session.scan(), range)) {
      for (long from = range.from();
          from < tracker.currentRestriction().range().to();
          from = cursor.position().time()) {
        List<ScanStep> steps = cursor.poll();
        if (steps.isEmpty()) {
          continue;
        }
        RangePosition after = cursor.position();
        long to = indivisible ? range.to() : after.time() + (after.rowsDone() > 0 ? 1 : 0);
        if (!tracker.tryClaim(new TimeRange(from, to))) {
          return;
        }
        session.read(steps, tracker.currentRestriction().range().to()).emit(out);
      }
    }
  }
}
