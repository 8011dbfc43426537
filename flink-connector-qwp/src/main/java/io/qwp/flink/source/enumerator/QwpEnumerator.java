package io.qwp.flink.source.enumerator;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.SplitPlanner;
import io.qwp.client.table.scan.internal.TailPlanner;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.schema.internal.TableUnavailableException;
import io.qwp.flink.source.split.HistoryRead;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.ReadSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Plans the splits once, and assigns the earliest remaining split to each reader that requests one.
 * This order ensures that no reader's watermark passes a split that has not been read.
 *
 * <p>In a continuous read, a reader that finishes a history split reports the digests of the rows
 * that it delivered. The enumerator merges them into the tail split, and assigns the tail once all
 * history splits have been reported.
 *
 * <p>All methods except {@link #plan} run on the coordinator thread.
 */
@Internal
public final class QwpEnumerator implements SplitEnumerator<QwpSplit, EnumeratorState> {
  private final SplitEnumeratorContext<QwpSplit> context;
  private final ReadSpec spec;
  private final QwpQueryClient client;
  private final Queue<QwpSplit> unassigned = new PriorityQueue<>(QwpSplit.TIME_ORDER);
  private final Set<Integer> waitingReaders = new LinkedHashSet<>();
  private final Set<String> awaited = new HashSet<>();

  /**
   * For each subtask whose history has been merged into the tail, the last checkpoint taken before
   * the merge.
   */
  private final Map<Integer, Long> adoptedAfter = new HashMap<>();

  private long lastCheckpoint = -1;
  private boolean planned;
  private volatile boolean closed;

  public QwpEnumerator(
      SplitEnumeratorContext<QwpSplit> context, ReadSpec spec, EnumeratorState state) {
    this.context = context;
    this.spec = spec;
    this.client = spec.newClient();
    this.planned = state.planned();
    this.unassigned.addAll(state.unassigned());
    this.awaited.addAll(state.awaited());
  }

  @Override
  public void start() {
    context.metricGroup().setUnassignedSplitsGauge(() -> (long) unassigned.size());
    if (!planned) {
      int readers = context.currentParallelism();
      context.callAsync(() -> plan(readers), this::onPlanned);
    }
  }

  private List<QwpSplit> plan(int readers) {
    try (client) {
      // Where a reader must not become idle after emitting rows, the tail reads the history by
      // itself.
      int historyReaders = spec.others() == ReadSpec.OtherReaders.UNUSED ? 1 : readers;
      return switch (spec.mode()) {
        case BOUNDED ->
            splits(new SplitPlanner(client, spec.scan(), readers, spec.splits()).plan());
        case CONTINUOUS -> splits(tailPlanner().fromStart(historyReaders, spec.splits()));
        case LATEST -> splits(tailPlanner().fromLatest());
      };
    }
  }

  private TailPlanner tailPlanner() {
    return new TailPlanner(client, spec.scan(), spec.tail());
  }

  private static List<QwpSplit> splits(TailPlanner.Plan plan) {
    List<QwpSplit> splits = new ArrayList<>();
    for (TailPlanner.Part part : plan.history()) {
      splits.add(new QwpSplit("history-" + splits.size(), part.start(), part.rows()));
    }
    splits.add(new QwpSplit("tail", plan.tail(), 0));
    return splits;
  }

  private static List<QwpSplit> splits(List<CountedRange> ranges) {
    List<QwpSplit> splits = new ArrayList<>();
    for (CountedRange range : ranges) {
      splits.add(
          new QwpSplit("range-" + splits.size(), RangePosition.of(range.range()), range.rows()));
    }
    return splits;
  }

  private void onPlanned(List<QwpSplit> splits, @Nullable Throwable failure) {
    if (closed) {
      return;
    }
    if (failure instanceof TableUnavailableException) {
      // A suspended table needs an operator's action, and endless restarts would hide that.
      throw new SuppressRestartsException(failure);
    }
    if (failure != null) {
      throw new FlinkRuntimeException("Cannot plan the read of " + spec.scan().relation(), failure);
    }
    planned = true;
    unassigned.addAll(splits);
    if (!spec.isBounded()) {
      splits.stream()
          .filter(split -> !split.isTail())
          .forEach(split -> awaited.add(split.splitId()));
    }
    assign();
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String hostname) {
    waitingReaders.add(subtask);
    assign();
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    QwpSplit history = ((HistoryRead) event).split();
    // Ignore duplicates, because a restored reader may report the same split again.
    if (awaited.remove(history.splitId())) {
      QwpSplit tail = unassigned.stream().filter(QwpSplit::isTail).findFirst().orElseThrow();
      TailPosition adopted =
          ((TailPosition) tail.position())
              .adopt((TailPosition) history.position(), spec.scan(), spec.tail());
      unassigned.removeIf(QwpSplit::isTail);
      unassigned.add(tail.advance(adopted, 0));
      adoptedAfter.put(subtask, lastCheckpoint);
    }
  }

  private void assign() {
    if (!planned) {
      return;
    }
    // Forget readers that failed while waiting. They request a split again after they restart.
    waitingReaders.retainAll(context.registeredReaders().keySet());
    for (int subtask : waitingReaders) {
      // The reader that reports the last history split requests a split right afterwards, and so
      // receives the tail.
      if (unassigned.isEmpty() || (unassigned.element().isTail() && !awaited.isEmpty())) {
        context.signalNoMoreSplits(subtask);
      } else {
        context.assignSplit(unassigned.remove(), subtask);
      }
    }
    waitingReaders.clear();
  }

  @Override
  public void addSplitsBack(List<QwpSplit> splits, int subtask) {
    if (adoptedAfter.containsKey(subtask)) {
      // The restarted reader would read its range again, and could emit a late row that the tail
      // also emits.
      throw new FlinkRuntimeException(
          "Reader %d of %s failed before a checkpoint held the history that it had read, so the whole job restarts."
              .formatted(subtask, spec.scan().relation()));
    }
    unassigned.addAll(splits);
  }

  @Override
  public void addReader(int subtask) {
    // Nothing to do, because readers request their splits.
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    lastCheckpoint = checkpointId;
    return new EnumeratorState(planned, List.copyOf(unassigned), Set.copyOf(awaited));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    adoptedAfter.values().removeIf(before -> before < checkpointId);
  }

  @Override
  public void close() {
    closed = true;
    client.close();
  }
}
