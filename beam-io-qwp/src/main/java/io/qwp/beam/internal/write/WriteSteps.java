package io.qwp.beam.internal.write;

import io.qwp.beam.internal.types.ElementRows;
import io.qwp.client.table.write.TableSelector;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/**
 * Builds the steps of a write. A runner may compute any step twice. Rows that have no key of their
 * own are therefore written through a {@link StagedWrite} if they are bounded, and with {@link
 * StableStamps} if they are not.
 *
 * <p>Flink finds the state of a step by the step's name, so do not rename the steps of an unbounded
 * write.
 */
public final class WriteSteps {
  /** How many rows each bundle stored in each window. */
  public static final TupleTag<Long> STORED = new TupleTag<>("stored");

  /** The rows that could not be stored, with the schema in {@link Failures}. */
  public static final TupleTag<Row> FAILED = new TupleTag<>("failed");

  private WriteSteps() {}

  /** Returns {@link #STORED}, and also {@link #FAILED} if the write keeps bad rows. */
  public static <T> PCollectionTuple expand(
      PCollection<T> input, WriteSettings settings, @Nullable TableSelector<T> destinations) {
    ElementRows<T> rows = ElementRows.require(input, "QwpIO.write()");
    boolean bounded = input.isBounded() == PCollection.IsBounded.BOUNDED;
    WritePlan plan = new WritePlan(settings, rows.schema(), bounded);
    plan.check();

    Packer<T> packer = new Packer<>(plan, rows.toRow(), destinations);
    if (plan.isStaged()) {
      return input.apply("Stage and move", new StagedWrite<>(plan, packer));
    }
    PackFn<T> pack =
        input.getWindowingStrategy().getWindowFn() instanceof GlobalWindows
            ? new PackFn.Global<>(packer)
            : new PackFn.Windowed<>(packer);
    PCollection<KV<Long, byte[]>> packets =
        input
            .apply("Pack", ParDo.of(pack))
            .setCoder(KvCoder.of(VarLongCoder.of(), ByteArrayCoder.of()));

    WriteFn write = new WriteFn(plan);
    if (!bounded) {
      switch (StableStamps.of(plan, input.getPipeline().getOptions())) {
        case BY_CHECKPOINT -> write = new WriteFn.OnStableInput(plan);
        case BY_SHUFFLE -> packets = packets.apply("Stabilize", Reshuffle.of());
        case NOT_NEEDED -> {}
      }
    }
    PCollectionTuple outputs =
        packets.apply("Write", ParDo.of(write).withOutputTags(STORED, TupleTagList.of(FAILED)));
    outputs.get(STORED).setCoder(VarLongCoder.of());
    outputs.get(FAILED).setRowSchema(Failures.schemaFor(plan.schema()));
    return outputs;
  }
}
