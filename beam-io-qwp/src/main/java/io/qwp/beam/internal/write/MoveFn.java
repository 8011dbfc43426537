package io.qwp.beam.internal.write;

import io.qwp.beam.internal.TableLineage;
import io.qwp.client.table.staging.internal.StagedRows;
import io.qwp.client.table.staging.internal.StagingArea;
import io.qwp.client.table.staging.internal.StagingTables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.metrics.Lineage;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;

/**
 * The last step of a {@link StagedWrite}. It stages the rows of the small bundles, moves all staged
 * rows into their tables, and then emits each bundle's row count in its original window.
 */
final class MoveFn extends DoFn<KV<String, Iterable<byte[]>>, Long> {
  private static final long serialVersionUID = 1L;

  private final WritePlan plan;
  private final Coder<BoundedWindow> windows;
  private transient List<Count> counts;

  private record Count(long rows, org.joda.time.Instant timestamp, BoundedWindow window) {}

  @SuppressWarnings("NullAway.Init") // The runner calls startBundle.
  MoveFn(WritePlan plan, Coder<BoundedWindow> windows) {
    this.plan = plan;
    this.windows = windows;
  }

  @StartBundle
  public void startBundle() {
    counts = new ArrayList<>();
  }

  @ProcessElement
  public void move(ProcessContext context) throws IOException {
    List<StagedRows> staged = stageTheRest(context.element().getValue());
    WriteSettings settings = plan.settings();
    try (StagingTables tables = new StagingTables(settings.connection(), settings.commitTimeout)) {
      for (StagedRows rows : StagedRows.merge(staged)) {
        tables.append(rows);
        rows.targets()
            .forEach(table -> TableLineage.add(Lineage.getSinks(), settings.connection(), table));
      }
    }
  }

  /** Beam lets a {@code DoFn} choose the window of an output only when the bundle finishes. */
  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    for (Count count : counts) {
      WriteMetrics.onStored(count.rows);
      context.output(count.rows, count.timestamp, count.window);
    }
  }

  /**
   * Stages the packets in the receipts, and returns everything that is staged. A job that was
   * restored from another job's checkpoint also has receipts from that job's area. Their packets go
   * to that area, so that they are not stored again if that job had already moved them.
   */
  private List<StagedRows> stageTheRest(Iterable<byte[]> receipts) throws IOException {
    List<StagedRows> staged = new ArrayList<>();
    Map<StagingArea, PacketWriter> writers = new HashMap<>();
    try {
      for (byte[] bytes : receipts) {
        Receipt receipt = Receipt.fromBytes(bytes, windows);
        counts.add(new Count(receipt.rows(), receipt.timestamp(), receipt.window()));
        StagedRows rows = StagedRows.fromBytes(receipt.staged());
        if (receipt.packet().length == 0) {
          staged.add(rows);
        } else {
          writers
              .computeIfAbsent(rows.area(), area -> new PacketWriter(plan, area))
              .write(new PackedRow(receipt.packet()), receipt.timestamp(), GlobalWindow.INSTANCE);
        }
      }
      for (PacketWriter writer : writers.values()) {
        writer.commit().forEach(done -> staged.add(writer.takeReceipt(done.stored, 0)));
      }
    } finally {
      writers.values().forEach(PacketWriter::close);
    }
    return staged;
  }
}
