package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.internal.spec.WriteListener;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;

/** Flink's standard metrics of a writer. Forwards commit events to the delegate listener. */
final class WriterMetrics implements WriteListener {
  private final SinkWriterMetricGroup group;
  private final WriteListener commits;
  private final AtomicLong logBytes = new AtomicLong();
  private final Map<LossyKind, Counter> lossyValues = new EnumMap<>(LossyKind.class);
  private volatile long sendMillis;

  WriterMetrics(SinkWriterMetricGroup group, WriteListener commits) {
    this.group = group;
    this.commits = commits;
    group.gauge("logBytes", logBytes::get);
    group.setCurrentSendTimeGauge(() -> sendMillis);
  }

  /** Records how long preparing or committing a log blocked the stream. */
  void onSent(long startNanos) {
    sendMillis = Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
    logBytes.set(0);
  }

  @Override
  public void onRowsLogged(long rows, long bytes) {
    group.getNumRecordsSendCounter().inc(rows);
    group.getNumBytesSendCounter().inc(bytes);
    logBytes.addAndGet(bytes);
  }

  @Override
  public void onLossyValues(LossyKind kind, int count) {
    lossyValues
        .computeIfAbsent(kind, unused -> group.addGroup("lossyValues").counter(kind.toString()))
        .inc(count);
  }

  @Override
  public void onBadRow() {
    group.getNumRecordsSendErrorsCounter().inc();
    commits.onBadRow();
  }

  @Override
  public void onCommit(Duration latency) {
    commits.onCommit(latency);
  }

  @Override
  public void onReplay() {
    commits.onReplay();
  }

  @Override
  public void onWaitingInDoubt(Duration remaining) {
    commits.onWaitingInDoubt(remaining);
  }

  @Override
  public void onLossFound() {
    commits.onLossFound();
  }

  @Override
  public void onApplyLag(Duration lag) {
    commits.onApplyLag(lag);
  }

  @Override
  public void onTableChecked(String table, boolean suspended) {
    commits.onTableChecked(table, suspended);
  }
}
