package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.SplitPlanner;
import io.qwp.client.table.scan.internal.TailPlanner;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.TupleTag;

/**
 * Splits the stored rows into time ranges. For a continuous read it also emits the position from
 * which the tail starts.
 */
final class PlanFn extends ScanFn<byte[], CountedRange> {
  static final TupleTag<CountedRange> RANGES = new TupleTag<>("ranges");
  static final TupleTag<TailState> HISTORY = new TupleTag<>("history");
  static final TupleTag<TailState> TAIL = new TupleTag<>("tail");

  private static final long serialVersionUID = 1L;

  /**
   * Beam does not say how many workers there are. Any further workers get their share through
   * dynamic splitting.
   */
  private static final int ASSUMED_READERS = 16;

  PlanFn(ReadSettings settings, Schema schema) {
    super(settings, schema);
  }

  @ProcessElement
  public void plan(ProcessContext context) {
    Scan scan = session().scan();
    // A query gets one reader, because the server may have to run all of it for each range.
    int readers = scan.relation().kind() == Relation.Kind.STORED ? ASSUMED_READERS : 1;
    if (!settings.continuous) {
      new SplitPlanner(session().client(), scan, readers, settings.splits)
          .plan()
          .forEach(context::output);
      return;
    }
    TailPlanner planner = new TailPlanner(session().client(), scan, session().tail());
    TailPlanner.Plan plan =
        settings.fromLatest ? planner.fromLatest() : planner.fromStart(readers, settings.splits);
    plan.history()
        .forEach(part -> context.output(HISTORY, new TailState(part.start(), part.rows())));
    context.output(TAIL, new TailState(plan.tail(), 0));
  }
}
