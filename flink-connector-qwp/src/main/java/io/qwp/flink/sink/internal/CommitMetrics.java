package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.spec.WriteListener;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** The metrics of whichever operator commits. The task's thread writes, and reporters read. */
final class CommitMetrics implements WriteListener {
  private final MetricGroup group;
  private final Counter badRows;
  private final Counter replays;
  private final Counter rollbacks;
  private final Map<String, AtomicInteger> suspended = new HashMap<>();
  private final Counter losses;
  private volatile long inDoubtMillis;
  private volatile long latencyMillis;
  private volatile long applyLagMillis;
  private volatile long lastCommitNanos = System.nanoTime();

  CommitMetrics(MetricGroup group) {
    this.group = group;
    badRows = group.counter("badRows");
    replays = group.counter("replays");
    rollbacks = group.counter("rollbacks");
    losses = group.counter("lossesRepaired");
    group.gauge("inDoubtWaitMillis", () -> inDoubtMillis);
    group.gauge("applyLagMillis", () -> applyLagMillis);
    group.gauge("commitLatencyMillis", () -> latencyMillis);
    group.gauge(
        "millisSinceLastCommit",
        () -> Duration.ofNanos(System.nanoTime() - lastCommitNanos).toMillis());
  }

  @Override
  public void onBadRow() {
    badRows.inc();
  }

  @Override
  public void onCommit(Duration latency) {
    latencyMillis = latency.toMillis();
    lastCommitNanos = System.nanoTime();
  }

  @Override
  public void onReplay() {
    replays.inc();
  }

  @Override
  public void onWaitingInDoubt(Duration remaining) {
    inDoubtMillis = remaining.toMillis();
  }

  @Override
  public void onApplyLag(Duration lag) {
    applyLagMillis = lag.toMillis();
  }

  @Override
  public void onLossFound() {
    losses.inc();
  }

  @Override
  public void onRollback() {
    rollbacks.inc();
  }

  /** A table gets its gauge when it is first suspended, as a sink may write to thousands. */
  @Override
  public void onTableChecked(String table, boolean isSuspended) {
    if (isSuspended || suspended.containsKey(table)) {
      suspended.computeIfAbsent(table, this::suspensionGauge).set(isSuspended ? 1 : 0);
    }
  }

  private AtomicInteger suspensionGauge(String table) {
    AtomicInteger state = new AtomicInteger();
    group.addGroup("table", table).gauge("suspended", state::get);
    return state;
  }
}
