package io.qwp.beam.internal.write;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Writes the packets of a bundle. Nothing is emitted before the server has acknowledged them, and
 * teardown, which also follows a failure, sends nothing.
 */
abstract class BundleFn<OutputT> extends DoFn<KV<Long, byte[]>, OutputT> {
  private static final long serialVersionUID = 1L;

  /** A little below the writer's own limit, so that it never commits while it takes a row. */
  private static final int COMMIT_BYTES = BundleWriter.MAX_PENDING_BYTES - (4 << 20);

  final WritePlan plan;

  /** Opened for the first packet, so that an idle worker creates no table. */
  private transient @Nullable BundleWriter<PackedRow> writer;

  private transient RowCodec codec;
  private transient Schema failures;
  private transient Map<BoundedWindow, Outcome> outcomes;

  /** Of the window that is being written, which a bad row belongs to. */
  private transient @Nullable Outcome outcome;

  /** The row that is being written. The server may reject earlier ones, during a commit. */
  private transient @Nullable PackedRow row;

  private static final class Outcome {
    final List<Row> failed = new ArrayList<>();
    org.joda.time.Instant earliest = BoundedWindow.TIMESTAMP_MAX_VALUE;
    long stored;
  }

  @SuppressWarnings("NullAway.Init") // The runner calls setUp.
  BundleFn(WritePlan plan) {
    this.plan = plan;
  }

  abstract BundleWriter<PackedRow> open(PipelineOptions options);

  /** The row's id in this attempt. It is asked once for each row. */
  abstract long idOf(PackedRow row);

  /** What to emit for one of the windows of a bundle that is committed. */
  abstract OutputT finish(long stored, long bad);

  final WriteSpec<PackedRow> newSpec() {
    return plan.toSpec(this::keep);
  }

  @Setup
  public void setUp() {
    codec = new RowCodec(plan.schema());
    failures = Failures.schemaFor(plan.schema());
    outcomes = new LinkedHashMap<>();
  }

  final void writePacket(ProcessContext context, BoundedWindow window) {
    if (writer == null) {
      writer = open(context.getPipelineOptions());
    }
    Outcome next = outcomes.computeIfAbsent(window, unused -> new Outcome());
    if (next != outcome && plan.settings().keepsBadRows()) {
      // The server does not say which window a row that it rejects came from.
      writer.commit();
    }
    outcome = next;
    if (context.timestamp().isBefore(next.earliest)) {
      next.earliest = context.timestamp();
    }
    for (PackedRow cursor = new PackedRow(context.element().getValue()); cursor.next(); ) {
      next.stored++;
      row = cursor;
      writer.write(cursor, idOf(cursor), cursor.clockMicros(), cursor.rowMicros());
      row = null;
      if (writer.pendingBytes() >= COMMIT_BYTES) {
        writer.commit();
      }
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    if (writer != null) {
      writer.commit();
    }
    outcomes.forEach(
        (window, done) -> {
          context.output(finish(done.stored, done.failed.size()), done.earliest, window);
          done.failed.forEach(
              failure -> context.output(WriteSteps.FAILED, failure, done.earliest, window));
        });
    outcomes.clear();
  }

  @Teardown
  public void tearDown() {
    if (writer != null) {
      writer.close();
    }
  }

  /** The name under which the user knows a table that the server has named. */
  String userTable(String table) {
    return table;
  }

  private void keep(BadRow bad) {
    Row original = row == null ? null : codec.read(row.fields());
    Outcome current = requireNonNull(outcome);
    current.stored--;
    current.failed.add(
        Row.withSchema(failures)
            .attachValues(original, bad.reason(), userTable(bad.table()), bad.json()));
  }
}
