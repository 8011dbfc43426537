package io.qwp.beam;

import io.qwp.beam.internal.TableLineage;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.WriteListener;
import java.time.Duration;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Distribution;
import org.apache.beam.sdk.metrics.Lineage;
import org.apache.beam.sdk.metrics.Metrics;

/** Reports a writer's work as Beam metrics and lineage. */
final class WriteMetrics implements WriteListener {
  private final Counter rowsWritten = Metrics.counter(QwpIO.class, "rowsWritten");
  private final Counter bytesSent = Metrics.counter(QwpIO.class, "bytesSent");
  private final Counter badRows = Metrics.counter(QwpIO.class, "badRows");
  private final Counter replays = Metrics.counter(QwpIO.class, "replays");
  private final Distribution commitMillis = Metrics.distribution(QwpIO.class, "commitMillis");
  private final QwpConfig connection;
  private boolean committing;

  WriteMetrics(QwpConfig connection) {
    this.connection = connection;
  }

  /** A bad row that is found during a commit is an earlier one, which the server rejected. */
  boolean isCommitting() {
    return committing;
  }

  void onStored(long rows) {
    rowsWritten.inc(rows);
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
  public void beforeCommit() {
    committing = true;
  }

  @Override
  public void onCommit(Duration latency) {
    committing = false;
    commitMillis.update(latency.toMillis());
  }

  @Override
  public void onReplay() {
    replays.inc();
  }

  @Override
  public void onTableChecked(String table, boolean suspended) {
    TableLineage.add(Lineage.getSinks(), connection, table);
  }
}
