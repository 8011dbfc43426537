package io.qwp.beam;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BundleWriter;
import io.qwp.client.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/**
 * Writes the packets of a bundle in strict transactions. Nothing is emitted before the server has
 * acknowledged them, and teardown, which also follows a failure, sends nothing.
 */
class WriteFn extends DoFn<KV<Long, byte[]>, Long> {
  static final TupleTag<Long> STORED = new TupleTag<>("stored");
  static final TupleTag<Row> FAILED = new TupleTag<>("failed");

  private static final long serialVersionUID = 1L;

  private final WriteSettings settings;
  private final Schema schema;

  private transient RowCodec codec;
  private transient WriteMetrics metrics;
  private transient BundleWriter<PackedRow> writer;
  private transient Map<BoundedWindow, Outcome> outcomes;

  /** Of the window that is being written, which a bad row belongs to. */
  private transient @Nullable Outcome outcome;

  private transient @Nullable PackedRow row;

  /** Has the runner checkpoint each packet before it is written. */
  static final class OnStableInput extends WriteFn {
    private static final long serialVersionUID = 1L;

    OnStableInput(WriteSettings settings, Schema schema) {
      super(settings, schema);
    }

    @Override
    @ProcessElement
    @RequiresStableInput
    public void write(ProcessContext context, BoundedWindow window) {
      super.write(context, window);
    }
  }

  private static final class Outcome {
    final List<Row> failed = new ArrayList<>();
    org.joda.time.Instant earliest = BoundedWindow.TIMESTAMP_MAX_VALUE;
    long stored;
  }

  @SuppressWarnings("NullAway.Init") // The runner calls setUp.
  WriteFn(WriteSettings settings, Schema schema) {
    this.settings = settings;
    this.schema = schema;
  }

  @Setup
  public void setUp() {
    codec = new RowCodec(schema);
    outcomes = new LinkedHashMap<>();
    Schema failures = WriteResult.failureSchema(schema);
    WriteSpec<PackedRow> spec = settings.toSpec(schema, bad -> keep(bad, failures));
    metrics = new WriteMetrics(spec.connection());
    writer = new BundleWriter<>(spec, metrics);
  }

  @ProcessElement
  public void write(ProcessContext context, BoundedWindow window) {
    Outcome next = outcomes.computeIfAbsent(window, unused -> new Outcome());
    if (next != outcome && settings.keepsBadRows()) {
      // The server does not say which window a row that it rejects came from.
      writer.commit();
    }
    outcome = next;
    if (context.timestamp().isBefore(next.earliest)) {
      next.earliest = context.timestamp();
    }
    PackedRow cursor = new PackedRow(context.element().getValue());
    row = cursor;
    while (cursor.next()) {
      next.stored++;
      writer.write(cursor, cursor.id(), cursor.epochMicros());
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    writer.commit();
    outcomes.forEach(
        (window, done) -> {
          metrics.onStored(done.stored);
          context.output(done.stored, done.earliest, window);
          done.failed.forEach(failure -> context.output(FAILED, failure, done.earliest, window));
        });
    outcomes.clear();
  }

  @Teardown
  public void tearDown() {
    if (writer != null) {
      writer.close();
    }
  }

  private void keep(BadRow bad, Schema failures) {
    Row original = metrics.isCommitting() ? null : codec.read(requireNonNull(row).fields());
    Outcome current = requireNonNull(outcome);
    current.stored--;
    current.failed.add(
        Row.withSchema(failures).attachValues(original, bad.reason(), bad.table(), bad.json()));
  }
}
