package io.qwp.beam.internal.write;

import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;

/** Writes straight to the tables, and emits how many rows it stored. */
class WriteFn extends BundleFn<Long> {
  private static final long serialVersionUID = 1L;

  /** Has the runner checkpoint each packet before it is written. */
  static final class OnStableInput extends WriteFn {
    private static final long serialVersionUID = 1L;

    OnStableInput(WritePlan plan) {
      super(plan);
    }

    @Override
    @ProcessElement
    @RequiresStableInput
    public void process(ProcessContext context, BoundedWindow window) {
      super.process(context, window);
    }

    @Override
    BundleWriter<PackedRow> open(PipelineOptions options) {
      StableStamps.checkDrain(plan, options);
      return super.open(options);
    }
  }

  WriteFn(WritePlan plan) {
    super(plan);
  }

  @ProcessElement
  public void process(ProcessContext context, BoundedWindow window) {
    writePacket(context, window);
  }

  @Override
  BundleWriter<PackedRow> open(PipelineOptions options) {
    WriteSpec<PackedRow> spec = newSpec();
    return new BundleWriter<>(spec, new WriteMetrics(spec.connection()));
  }

  @Override
  long idOf(PackedRow row) {
    return row.id();
  }

  @Override
  Long finish(long stored, long bad) {
    WriteMetrics.onStored(stored);
    return stored;
  }
}
