package io.qwp.beam.internal.write;

import io.qwp.client.table.staging.internal.StagingArea;
import java.io.Serializable;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.jspecify.annotations.Nullable;

/**
 * A bounded write that stores each row once on every runner. Bundles write to staging tables, and a
 * last step moves the rows of the attempts that the runner kept. Only the receipts are shuffled.
 */
final class StagedWrite<T> extends PTransform<PCollection<T>, PCollectionTuple> {
  private static final long serialVersionUID = 1L;

  private final WritePlan plan;
  private final Packer<T> packer;
  private final Run run = new Run();

  /**
   * Identifies one run of the pipeline. The identity is chosen before any step runs, so all
   * attempts of a step agree on it.
   */
  static final class Run implements Serializable {
    private static final long serialVersionUID = 1L;

    private StagingArea area = StagingArea.create();

    /**
     * Returns the run's staging area. A Dataflow template is built once and launched many times, so
     * the job id is mixed in where there is one.
     */
    StagingArea area(PipelineOptions options) {
      String job = options.as(RunnerOptions.class).getJobId();
      return job == null ? area : area.forLaunch(job);
    }
  }

  StagedWrite(WritePlan plan, Packer<T> packer) {
    this.plan = plan;
    this.packer = packer;
  }

  /**
   * Starts a new run. Beam calls this each time that the pipeline is run, before it sends the steps
   * to the workers.
   */
  @Override
  public void validate(@Nullable PipelineOptions options) {
    run.area = StagingArea.create();
  }

  @Override
  public PCollectionTuple expand(PCollection<T> input) {
    WindowingStrategy<?, ?> windowing = input.getWindowingStrategy();
    boolean global = windowing.getWindowFn() instanceof GlobalWindows;
    @SuppressWarnings("unchecked") // It only ever gets windows of the input.
    Coder<BoundedWindow> windows = (Coder<BoundedWindow>) windowing.getWindowFn().windowCoder();
    StageFn<T> stage =
        global
            ? new StageFn.Global<>(packer, run, windows)
            : new StageFn.Windowed<>(packer, run, windows);
    TupleTag<KV<String, byte[]>> tag = new TupleTag<>("receipts");
    boolean keepsBadRows = plan.settings().keepsBadRows();
    TupleTagList others = keepsBadRows ? TupleTagList.of(WriteSteps.FAILED) : TupleTagList.empty();
    PCollectionTuple staged = input.apply("Stage", ParDo.of(stage).withOutputTags(tag, others));
    PCollection<KV<String, byte[]>> receipts =
        staged.get(tag).setCoder(KvCoder.of(StringUtf8Coder.of(), ByteArrayCoder.of()));
    PCollection<Long> stored =
        (global ? receipts : receipts.apply(Window.into(new GlobalWindows())))
            // Collect all receipts in one pane, whatever the input's trigger. The pane's earliest
            // timestamp holds the watermark for the counts, which keep their own timestamps.
            .setWindowingStrategyInternal(
                WindowingStrategy.globalDefault().withTimestampCombiner(TimestampCombiner.EARLIEST))
            .apply(GroupByKey.create())
            .apply("Move", ParDo.of(new MoveFn(plan, windows)))
            .setCoder(VarLongCoder.of())
            .setWindowingStrategyInternal(windowing);
    PCollectionTuple outputs = PCollectionTuple.of(WriteSteps.STORED, stored);
    return keepsBadRows
        ? outputs.and(
            WriteSteps.FAILED,
            staged.get(WriteSteps.FAILED).setRowSchema(Failures.schemaFor(plan.schema())))
        : outputs;
  }
}
