package io.qwp.flink.source.reader;

import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.runtime.metrics.MetricNames;

/** A reader's metrics. Each has one writer: the fetcher thread or the task thread. */
final class ReaderMetrics implements ScanListener {
  private final Counter recordsIn;
  private final Counter bytesIn;
  private final Counter resumes;
  private final Counter lateRecords;
  private final Counter futureRecords;
  private final AtomicLong rowsInRanges = new AtomicLong();
  private volatile long rowsInTail;
  private volatile long fetchLagMillis = -1;
  private volatile boolean suspended;

  ReaderMetrics(SourceReaderMetricGroup group) {
    recordsIn = group.getIOMetricGroup().getNumRecordsInCounter();
    bytesIn = group.getIOMetricGroup().getNumBytesInCounter();
    resumes = group.counter("numQueriesResumed");
    lateRecords = group.counter("numLateRecords");
    futureRecords = group.counter("numFutureRecords");
    group.setPendingRecordsGauge(() -> rowsInRanges.get() + rowsInTail);
    group.gauge(MetricNames.CURRENT_FETCH_EVENT_TIME_LAG, () -> fetchLagMillis);
    group.gauge("tableSuspended", () -> suspended ? 1 : 0);
  }

  /** Counts a step that has been emitted, and returns its rows. */
  long onEmitted(ScanStep step) {
    long rows = 0;
    for (RowRun run : step.runs()) {
      rows += run.size();
      if (run.endsBatch()) {
        bytesIn.inc(run.batch().wireSize());
      }
    }
    // The base class has counted the step as one record.
    recordsIn.inc(rows - 1);
    return rows;
  }

  void onFutureRows(long rows) {
    futureRecords.inc(rows);
  }

  void addPendingRows(long rows) {
    rowsInRanges.addAndGet(rows);
  }

  void onFetched(long eventTimeMillis) {
    fetchLagMillis = System.currentTimeMillis() - eventTimeMillis;
  }

  @Override
  public void onResume() {
    resumes.inc();
  }

  @Override
  public void onLateRows(long rows) {
    lateRecords.inc(rows);
  }

  @Override
  public void onPoll(long rowsAhead, boolean suspended) {
    this.rowsInTail = rowsAhead;
    this.suspended = suspended;
  }
}
