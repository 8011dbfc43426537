package io.qwp.beam;

import static java.util.Objects.requireNonNull;

import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.StreamingOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Builds a write: pack, make the stamps stable, write. A shuffle is the boundary behind which most
 * runners retry. A streaming Flink job goes back to its last checkpoint instead, shuffles included.
 */
final class WriteSteps {
  private WriteSteps() {}

  /** One of the Flink runner's options. Beam matches options by name, so this needs no Flink. */
  public interface CheckpointOptions extends StreamingOptions {
    @Default.Long(-1)
    Long getCheckpointingInterval();

    void setCheckpointingInterval(Long millis);
  }

  static <T> WriteResult expand(
      PCollection<T> input,
      WriteSettings settings,
      QwpIO.@Nullable DynamicDestinations<T> destinations) {
    if (!input.hasSchema()) {
      throw new IllegalArgumentException(
          "QwpIO.write() needs elements with a schema. Call setRowSchema() on a PCollection of rows, or give the class a @DefaultSchema.");
    }
    Schema schema = input.getSchema();
    // Finds mistakes before the pipeline runs.
    settings.toSpec(schema, bad -> {});

    PackFn<T> pack =
        input.getWindowingStrategy().getWindowFn() instanceof GlobalWindows
            ? new PackFn.Global<>(schema, input.getToRowFunction(), destinations)
            : new PackFn.Windowed<>(schema, input.getToRowFunction(), destinations);
    PCollection<KV<Long, byte[]>> packets =
        input
            .apply("Pack", ParDo.of(pack))
            .setCoder(KvCoder.of(VarLongCoder.of(), ByteArrayCoder.of()));
    WriteFn write = new WriteFn(settings, schema);
    if (settings.requiresStableInput
        || (settings.dependsOnStamps() && restartsFromCheckpoints(input))) {
      write = new WriteFn.OnStableInput(settings, schema);
    } else if (settings.dependsOnStamps()) {
      packets = packets.apply("Stabilize", Reshuffle.of());
    }
    PCollectionTuple outputs =
        packets.apply(
            "Write",
            ParDo.of(write).withOutputTags(WriteFn.STORED, TupleTagList.of(WriteFn.FAILED)));
    return new WriteResult(
        outputs.get(WriteFn.STORED).setCoder(VarLongCoder.of()),
        outputs.get(WriteFn.FAILED).setRowSchema(WriteResult.failureSchema(schema)),
        settings.keepsBadRows());
  }

  static PCollection<BadRecord> toBadRecords(PCollection<Row> failures) {
    Coder<Row> coder =
        RowCoder.of(
            requireNonNull(
                failures.getSchema().getField(WriteResult.FAILED_ROW).getType().getRowSchema()));
    return failures
        .apply(
            "To bad records",
            MapElements.into(TypeDescriptor.of(BadRecord.class))
                .via(failure -> toBadRecord(failure, coder)))
        .setCoder(BadRecord.getCoder(failures.getPipeline()));
  }

  private static BadRecord toBadRecord(Row failure, Coder<Row> coder) {
    BadRecord.Record.Builder record =
        BadRecord.Record.builder().setHumanReadableJsonRecord(failure.getString(WriteResult.JSON));
    Row row = failure.getRow(WriteResult.FAILED_ROW);
    if (row != null) {
      record.addCoderAndEncodedRecord(coder, row);
    }
    String description =
        "Bad row for table '%s': %s"
            .formatted(
                failure.getString(WriteResult.TABLE), failure.getString(WriteResult.ERROR_MESSAGE));
    return BadRecord.builder()
        .setRecord(record.build())
        .setFailure(BadRecord.Failure.builder().setDescription(description).build())
        .build();
  }

  private static boolean restartsFromCheckpoints(PCollection<?> input) {
    CheckpointOptions options = input.getPipeline().getOptions().as(CheckpointOptions.class);
    return options.getCheckpointingInterval() > 0
        && (options.isStreaming() || input.isBounded() == PCollection.IsBounded.UNBOUNDED);
  }
}
