package io.qwp.beam.internal.write;

import io.qwp.beam.internal.TableLineage;
import io.qwp.client.table.staging.internal.StagedRows;
import io.qwp.client.table.staging.internal.StagingTables;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.metrics.Lineage;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.ValueInSingleWindow;

/** Moves the staged rows, and then emits each bundle's count in the window that it came from. */
final class MoveFn extends DoFn<KV<String, Iterable<ValueInSingleWindow<KV<Long, byte[]>>>>, Long> {
  private static final long serialVersionUID = 1L;

  private final WriteSettings settings;
  private transient List<ValueInSingleWindow<KV<Long, byte[]>>> bundles;

  @SuppressWarnings("NullAway.Init") // The runner calls startBundle.
  MoveFn(WriteSettings settings) {
    this.settings = settings;
  }

  @StartBundle
  public void startBundle() {
    bundles = new ArrayList<>();
  }

  @ProcessElement
  public void move(ProcessContext context) {
    context.element().getValue().forEach(bundles::add);
    List<StagedRows> receipts =
        bundles.stream().map(bundle -> StagedRows.fromBytes(bundle.getValue().getValue())).toList();
    try (StagingTables tables = new StagingTables(settings.connection(), settings.commitTimeout)) {
      // There are several areas only if the job was restored from another job's checkpoint.
      for (StagedRows rows : StagedRows.merge(receipts)) {
        tables.append(rows);
        rows.targets()
            .forEach(table -> TableLineage.add(Lineage.getSinks(), settings.connection(), table));
      }
    }
  }

  /** Only here may a step choose the windows of its output. */
  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    for (ValueInSingleWindow<KV<Long, byte[]>> bundle : bundles) {
      WriteMetrics.onStored(bundle.getValue().getKey());
      context.output(bundle.getValue().getKey(), bundle.getTimestamp(), bundle.getWindow());
    }
  }
}
