package io.qwp.flink.source.reader;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.QueryException;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.table.scan.internal.ScanCursors;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.ReadSpec;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.jspecify.annotations.Nullable;

/**
 * Reads the earliest split that is not paused. The fetcher thread calls everything but {@link
 * #wakeUp}. The client belongs to the source reader, and outlives this object.
 */
final class QwpSplitReader implements SplitReader<ScanStep, QwpSplit> {
  private static final Duration UNTIL_WOKEN = Duration.ofMinutes(1);

  private final QwpQueryClient client;
  private final ReadSpec spec;
  private final ReaderMetrics metrics;
  private final NavigableSet<QwpSplit> splits = new TreeSet<>(QwpSplit.TIME_ORDER);
  private final Set<String> paused = new HashSet<>();
  private final Semaphore wakeUps = new Semaphore(0);
  private @Nullable Reading reading;

  private record Reading(QwpSplit split, ScanCursor cursor) {}

  QwpSplitReader(QwpQueryClient client, ReadSpec spec, ReaderMetrics metrics) {
    this.client = client;
    this.spec = spec;
    this.metrics = metrics;
  }

  @Override
  public RecordsWithSplitIds<ScanStep> fetch() {
    RecordsBySplits.Builder<ScanStep> fetched = new RecordsBySplits.Builder<>();
    Optional<QwpSplit> next =
        splits.stream().filter(split -> !paused.contains(split.splitId())).findFirst();
    if (next.isEmpty()) {
      sleep(UNTIL_WOKEN);
      return fetched.build();
    }
    QwpSplit split = next.get();
    ScanCursor cursor = cursorFor(split);
    if (!sleep(cursor.delay())) {
      return fetched.build();
    }
    fetched.addAll(split.splitId(), poll(cursor));
    if (cursor.isFinished()) {
      fetched.addFinishedSplit(split.splitId());
      splits.remove(split);
      reading = null;
    }
    return fetched.build();
  }

  private List<ScanStep> poll(ScanCursor cursor) {
    try {
      List<ScanStep> steps = cursor.poll();
      if (spec.scan().timeIndex() >= 0 && !steps.isEmpty()) {
        steps.get(steps.size() - 1).runs().forEach(this::reportLag);
      }
      return steps;
    } catch (QueryException e) {
      if (e.reason() == QueryException.Reason.CLOSED) {
        // The source reader is closing, and stops this thread next.
        return List.of();
      }
      throw e;
    }
  }

  private void reportLag(RowRun run) {
    if (run.size() > 0) {
      long time = TimeColumn.valueAt(run.batch().column(spec.scan().timeIndex()), run.to() - 1);
      metrics.onFetched(spec.scan().relation().time().orElseThrow().toEpochMillis(time));
    }
  }

  /** A connection runs one query at a time, so the split that was being read is put back. */
  private ScanCursor cursorFor(QwpSplit split) {
    if (reading != null && reading.split().splitId().equals(split.splitId())) {
      return reading.cursor();
    }
    if (reading != null) {
      reading.cursor().close();
      splits.remove(reading.split());
      splits.add(reading.split().advance(reading.cursor().position(), 0));
    }
    ScanCursor cursor =
        ScanCursors.open(client, spec.scan(), spec.tail(), split.position(), metrics);
    reading = new Reading(split, cursor);
    return cursor;
  }

  /** Returns whether the time passed without a wake-up. */
  private boolean sleep(Duration time) {
    try {
      return time.isZero() || !wakeUps.tryAcquire(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for new rows", e);
    }
  }

  @Override
  public void handleSplitsChanges(SplitsChange<QwpSplit> change) {
    splits.addAll(change.splits());
  }

  @Override
  public void pauseOrResumeSplits(Collection<QwpSplit> toPause, Collection<QwpSplit> toResume) {
    toPause.forEach(split -> paused.add(split.splitId()));
    toResume.forEach(split -> paused.remove(split.splitId()));
  }

  @Override
  public void wakeUp() {
    wakeUps.release();
  }

  @Override
  public void close() {
    if (reading != null) {
      reading.cursor().close();
    }
  }
}
