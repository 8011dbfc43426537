package io.qwp.beam.internal.write;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.table.staging.internal.StagedAttempts;
import io.qwp.client.table.staging.internal.StagedRows;
import io.qwp.client.table.staging.internal.StagingArea;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Writes packets to the server, one bundle after another, and tracks the outcome for each window.
 * It connects at the first packet, so an idle worker creates no table. Not thread-safe.
 */
final class PacketWriter implements AutoCloseable {
  /** Just below the bundle writer's own limit, so that it never commits in the middle of a row. */
  private static final int COMMIT_BYTES = BundleWriter.MAX_PENDING_BYTES - (4 << 20);

  private final WriteSpec<PackedRow> spec;
  private final boolean keepsBadRows;
  private final RowCodec codec;
  private final Schema failures;
  private final CRC32C checksum = new CRC32C();
  private final Map<BoundedWindow, Outcome> outcomes = new LinkedHashMap<>();

  /** Null if the rows go straight to their tables. */
  private final @Nullable StagedAttempts attempts;

  private @Nullable BundleWriter<PackedRow> writer;

  /** The outcome of the window that is being written, to which a bad row is added. */
  private @Nullable Outcome outcome;

  /** The row that is being written. Null during a commit, when the server may reject any row. */
  private @Nullable PackedRow row;

  /** What became of the rows that a bundle had in one window. */
  static final class Outcome {
    final BoundedWindow window;
    final List<Row> failed = new ArrayList<>();
    org.joda.time.Instant earliest = BoundedWindow.TIMESTAMP_MAX_VALUE;
    long stored;

    private Outcome(BoundedWindow window) {
      this.window = window;
    }

    void emitFailures(DoFn<?, ?>.FinishBundleContext context) {
      failed.forEach(failure -> context.output(WriteSteps.FAILED, failure, earliest, window));
    }
  }

  /** Writes to the staging tables of the area, or straight to the target tables if it is null. */
  PacketWriter(WritePlan plan, @Nullable StagingArea area) {
    keepsBadRows = plan.settings().keepsBadRows();
    codec = new RowCodec(plan.schema());
    failures = Failures.schemaFor(plan.schema());
    spec = plan.toSpec(this::keep);
    attempts = area == null ? null : new StagedAttempts(spec, area);
  }

  /** Writes the packet's rows, which come from elements of this window and this earliest time. */
  void write(PackedRow packet, org.joda.time.Instant timestamp, BoundedWindow window) {
    if (writer == null) {
      writer =
          new BundleWriter<>(
              spec,
              new WriteMetrics(spec.connection()),
              attempts == null ? null : attempts::redirect);
    }
    Outcome next = outcomes.computeIfAbsent(window, Outcome::new);
    if (next != outcome && keepsBadRows) {
      // One commit for each window, since the server cannot say which window a rejected row is in.
      writer.commit();
    }
    outcome = next;
    if (timestamp.isBefore(next.earliest)) {
      next.earliest = timestamp;
    }
    while (packet.next()) {
      next.stored++;
      long id = attempts == null ? packet.id() : attempts.nextId(packet.hash(checksum));
      row = packet;
      writer.write(packet, id, packet.clockMicros(), packet.rowMicros());
      row = null;
      if (writer.pendingBytes() >= COMMIT_BYTES) {
        writer.commit();
      }
    }
  }

  /** Whether no packet has been written since the last {@link #commit}. */
  boolean isIdle() {
    return outcomes.isEmpty();
  }

  /** Ends the bundle, and returns once the server has acknowledged all of its rows. */
  List<Outcome> commit() {
    if (writer != null) {
      writer.commit();
    }
    List<Outcome> done = List.copyOf(outcomes.values());
    outcomes.clear();
    return done;
  }

  /** See {@link StagedAttempts#takeReceipt}. Only for a writer that has a staging area. */
  StagedRows takeReceipt(long goodRows, long badRows) {
    return requireNonNull(attempts).takeReceipt(goodRows, badRows);
  }

  /** Discards the uncommitted rows. It sends nothing, because teardown also follows a failure. */
  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
  }

  private void keep(BadRow bad) {
    Row original = row == null ? null : codec.read(row.fields());
    String table = attempts == null ? bad.table() : attempts.targetOf(bad.table());
    Outcome current = requireNonNull(outcome);
    current.stored--;
    current.failed.add(
        Row.withSchema(failures).attachValues(original, bad.reason(), table, bad.json()));
  }
}
