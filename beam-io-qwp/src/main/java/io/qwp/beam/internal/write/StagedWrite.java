package io.qwp.beam.internal.write;

import io.qwp.client.table.staging.internal.StagingArea;
import java.io.Serializable;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reify;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.ValueInSingleWindow;
import org.jspecify.annotations.Nullable;

/**
 * A bounded write that is exact on every runner. Bundles write to staging tables, and one last step
 * moves the rows of the attempts that the runner kept. Only the receipts are shuffled.
 */
final class StagedWrite extends PTransform<PCollection<KV<Long, byte[]>>, PCollectionTuple> {
  private static final long serialVersionUID = 1L;

  private final WritePlan plan;
  private final Run run = new Run();

  /** Tells one run of the pipeline from another. It is fixed before any step can be repeated. */
  static final class Run implements Serializable {
    private static final long serialVersionUID = 1L;

    private StagingArea area = StagingArea.create();

    /** Dataflow launches a template many times, and gives its workers the id of each job. */
    StagingArea area(PipelineOptions options) {
      String job = options.as(RunnerOptions.class).getJobId();
      return job == null ? area : area.forLaunch(job);
    }
  }

  StagedWrite(WritePlan plan) {
    this.plan = plan;
  }

  /** Beam calls this each time that the pipeline is run, before it copies the steps to workers. */
  @Override
  public void validate(@Nullable PipelineOptions options) {
    run.area = StagingArea.create();
  }

  @Override
  public PCollectionTuple expand(PCollection<KV<Long, byte[]>> packets) {
    TupleTag<KV<Long, byte[]>> receipts = new TupleTag<>("receipts");
    PCollectionTuple staged =
        packets.apply(
            "Stage",
            ParDo.of(new StageFn(plan, run))
                .withOutputTags(receipts, TupleTagList.of(WriteSteps.FAILED)));
    PCollection<Long> stored =
        staged
            .get(receipts)
            .setCoder(packets.getCoder())
            .apply(Reify.windows())
            .apply(
                Window.<ValueInSingleWindow<KV<Long, byte[]>>>into(new GlobalWindows())
                    .triggering(DefaultTrigger.of())
                    .discardingFiredPanes()
                    .withAllowedLateness(org.joda.time.Duration.ZERO)
                    // Holds the watermark for the counts, which keep their timestamps.
                    .withTimestampCombiner(TimestampCombiner.EARLIEST))
            .apply(WithKeys.of(""))
            .apply(GroupByKey.create())
            .apply("Move", ParDo.of(new MoveFn(plan.settings())))
            .setCoder(VarLongCoder.of())
            .setWindowingStrategyInternal(packets.getWindowingStrategy());
    return PCollectionTuple.of(WriteSteps.STORED, stored)
        .and(
            WriteSteps.FAILED,
            staged.get(WriteSteps.FAILED).setRowSchema(Failures.schemaFor(plan.schema())));
  }
}
