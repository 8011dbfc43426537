package io.qwp.beam.internal.write;

import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;

/**
 * Writes packets straight to their tables. Once the server has acknowledged a bundle, it emits the
 * number of rows that were stored in each window.
 */
class WriteFn extends DoFn<KV<Long, byte[]>, Long> {
  private static final long serialVersionUID = 1L;

  final WritePlan plan;
  private transient PacketWriter writer;

  /** The variant that makes the runner checkpoint each packet before it is written. */
  static final class OnStableInput extends WriteFn {
    private static final long serialVersionUID = 1L;

    private transient boolean checkedOptions;

    OnStableInput(WritePlan plan) {
      super(plan);
    }

    @Override
    @ProcessElement
    @RequiresStableInput
    public void process(ProcessContext context, BoundedWindow window) {
      if (!checkedOptions) {
        StableStamps.checkDrain(plan, context.getPipelineOptions());
        checkedOptions = true;
      }
      super.process(context, window);
    }
  }

  @SuppressWarnings("NullAway.Init") // The runner calls setUp.
  WriteFn(WritePlan plan) {
    this.plan = plan;
  }

  @Setup
  public void setUp() {
    writer = new PacketWriter(plan, null);
  }

  @ProcessElement
  public void process(ProcessContext context, BoundedWindow window) {
    writer.write(new PackedRow(context.element().getValue()), context.timestamp(), window);
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    for (PacketWriter.Outcome done : writer.commit()) {
      WriteMetrics.onStored(done.stored);
      context.output(done.stored, done.earliest, done.window);
      done.emitFailures(context);
    }
  }

  @Teardown
  public void tearDown() {
    if (writer != null) {
      writer.close();
    }
  }
}
