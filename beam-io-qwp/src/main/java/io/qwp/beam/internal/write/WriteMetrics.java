package io.qwp.beam.internal.write;

import io.qwp.beam.internal.Settings;
import io.qwp.beam.internal.TableLineage;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.staging.internal.StagingArea;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.internal.spec.WriteListener;
import java.time.Duration;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Distribution;
import org.apache.beam.sdk.metrics.Lineage;
import org.apache.beam.sdk.metrics.Metrics;

/** Reports a writer's work as Beam metrics and lineage. */
final class WriteMetrics implements WriteListener {
  private static final Counter ROWS_WRITTEN = Metrics.counter(Settings.METRICS, "rowsWritten");

  private final Counter bytesSent = Metrics.counter(Settings.METRICS, "bytesSent");
  private final Counter badRows = Metrics.counter(Settings.METRICS, "badRows");
  private final Counter lossyValues = Metrics.counter(Settings.METRICS, "lossyValues");
  private final Counter replays = Metrics.counter(Settings.METRICS, "replays");
  private final Distribution commitMillis = Metrics.distribution(Settings.METRICS, "commitMillis");
  private final Distribution applyLagMillis =
      Metrics.distribution(Settings.METRICS, "applyLagMillis");
  private final QwpConfig connection;

  WriteMetrics(QwpConfig connection) {
    this.connection = connection;
  }

  static void onStored(long rows) {
    ROWS_WRITTEN.inc(rows);
  }

  @Override
  public void onRowsLogged(long rows, long bytes) {
    bytesSent.inc(bytes);
  }

  @Override
  public void onBadRow() {
    badRows.inc();
  }

  @Override
  public void onLossyValues(LossyKind kind, int count) {
    lossyValues.inc(count);
  }

  @Override
  public void onCommit(Duration latency) {
    commitMillis.update(latency.toMillis());
  }

  @Override
  public void onApplyLag(Duration lag) {
    applyLagMillis.update(lag.toMillis());
  }

  @Override
  public void onReplay() {
    replays.inc();
  }

  @Override
  public void onTableChecked(String table, boolean suspended) {
    if (!StagingArea.isStagingTable(table)) {
      TableLineage.add(Lineage.getSinks(), connection, table);
    }
  }
}
