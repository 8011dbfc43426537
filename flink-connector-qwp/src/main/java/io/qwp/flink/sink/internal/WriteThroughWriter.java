package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.DirectWriter;
import io.qwp.client.table.write.internal.SenderWriter;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/**
 * A writer with no second phase. It commits when a row, byte or time limit is reached, and before
 * each checkpoint unless the guarantee is none. Timers fire on the task thread, as writes do.
 */
final class WriteThroughWriter<T> implements QwpWriter<T> {
  private final ChangeFilter<T> changes;
  private final WriterMetrics metrics;
  private final RestartGuard restarts;
  private final DirectWriter<T> out;
  private final ProcessingTimeService timers;
  private final boolean flushAtCheckpoints;
  private final long maxRows;
  private final long maxBytes;
  private final long intervalMillis;
  private final Counter byRows;
  private final Counter byBytes;
  private final Counter byInterval;
  private final Counter byCheckpoint;
  private long rows;
  private boolean timerSet;
  private boolean closed;

  WriteThroughWriter(SinkSettings<T> settings, JobSettings job, WriterInitContext context) {
    changes = new ChangeFilter<>(settings, context, this::append);
    timers = context.getProcessingTimeService();
    flushAtCheckpoints = settings.guarantee() != DeliveryGuarantee.NONE;
    SinkSettings.FlushTriggers flush = settings.flush();
    maxRows = flush.rows() > 0 ? flush.rows() : Long.MAX_VALUE;
    // Flush before the bundle would commit automatically, which would bypass the restart
    // guard.
    long mostBytes = BundleWriter.MAX_PENDING_BYTES / 2;
    maxBytes = flush.bytes() > 0 ? Math.min(flush.bytes(), mostBytes) : mostBytes;
    // A batch job does not flush by time: latency does not matter, and it can restart until
    // its first commit.
    intervalMillis = job.mode() == JobSettings.Mode.BATCH ? 0 : flush.intervalMillis();
    MetricGroup flushes = context.metricGroup().addGroup("flushes");
    byRows = flushes.counter("rows");
    byBytes = flushes.counter("bytes");
    byInterval = flushes.counter("interval");
    byCheckpoint = flushes.counter("checkpoint");
    metrics = new WriterMetrics(context.metricGroup(), new CommitMetrics(context.metricGroup()));

    out = open(settings.spec(), context, metrics);
    restarts =
        RestartGuard.check(
            settings,
            job,
            settings.placeOf(context, context.metricGroup()),
            out.stampsIdentity(),
            out::close);
  }

  private static <T> DirectWriter<T> open(
      WriteSpec<T> spec, WriterInitContext context, WriteListener listener) {
    if (!SenderWriter.isNeededFor(spec.connection())) {
      return new BundleWriter<>(spec, listener);
    }
    // The same from run to run, so that a restarted subtask finds its journal.
    String name =
        "%08x-%d"
            .formatted(
                Objects.hashCode(spec.table()), context.getTaskInfo().getIndexOfThisSubtask());
    return new SenderWriter<>(spec, name, listener);
  }

  @Override
  public void write(T element, Context context) {
    changes.write(element, context);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  private void append(T element) {
    out.write(element);
    if (++rows >= maxRows) {
      flush(byRows);
    } else if (out.pendingBytes() >= maxBytes) {
      flush(byBytes);
    } else if (!timerSet && intervalMillis > 0) {
      timerSet = true;
      timers.registerTimer(timers.getCurrentProcessingTime() + intervalMillis, time -> onTimer());
    }
  }

  @Override
  public void flush(boolean endOfInput) {
    changes.settle();
    if (endOfInput || flushAtCheckpoints) {
      flush(byCheckpoint);
      out.commit();
    }
  }

  @Override
  public Collection<PreparedLog> prepareCommit() {
    return List.of();
  }

  @Override
  public List<PreparedLog> snapshotState(long checkpointId) {
    return List.of();
  }

  @Override
  public void close() {
    changes.close();
    closed = true;
    out.close();
  }

  private void onTimer() {
    timerSet = false;
    if (!closed) {
      flush(byInterval);
    }
  }

  private void flush(Counter reason) {
    if (rows > 0) {
      long start = System.nanoTime();
      restarts.beforeCommit();
      out.flush();
      rows = 0;
      reason.inc();
      metrics.onSent(start);
    }
  }
}
