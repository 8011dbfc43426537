package io.qwp.flink.source.enumerator;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.error.TableUnavailableException;
import io.qwp.client.table.scan.CountedRange;
import io.qwp.client.table.scan.RangePosition;
import io.qwp.client.table.scan.SplitPlanner;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.ReadSpec;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Plans the splits once, and gives the earliest that is left to each reader that asks. No reader's
 * watermark therefore passes a split that has yet to be read.
 *
 * <p>Only {@link #plan} runs outside the coordinator's thread.
 */
@Internal
public final class QwpEnumerator implements SplitEnumerator<QwpSplit, EnumeratorState> {
  private final SplitEnumeratorContext<QwpSplit> context;
  private final ReadSpec spec;
  private final QwpQueryClient client;
  private final Queue<QwpSplit> unassigned = new PriorityQueue<>(QwpSplit.TIME_ORDER);
  private final Set<Integer> waitingReaders = new LinkedHashSet<>();
  private boolean planned;
  private volatile boolean closed;

  public QwpEnumerator(
      SplitEnumeratorContext<QwpSplit> context, ReadSpec spec, EnumeratorState state) {
    this.context = context;
    this.spec = spec;
    this.client = spec.newClient();
    this.planned = state.planned();
    this.unassigned.addAll(state.unassigned());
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
      SplitPlanner planner = new SplitPlanner(client, spec.scan(), readers, spec.splits());
      return switch (spec.mode()) {
        case BOUNDED -> splits(planner.plan());
        case CONTINUOUS -> splits(planner.planHistory(spec.tail()));
        case LATEST -> splits(planner.planFromLatest());
      };
    }
  }

  private static List<QwpSplit> splits(SplitPlanner.History history) {
    List<QwpSplit> splits = splits(history.splits());
    splits.add(new QwpSplit("tail", history.tail(), 0));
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
      // It takes an operator to mend, and endless restarts would hide that.
      throw new SuppressRestartsException(failure);
    }
    if (failure != null) {
      throw new FlinkRuntimeException("Cannot plan the read of " + spec.scan().relation(), failure);
    }
    planned = true;
    unassigned.addAll(splits);
    assign();
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String hostname) {
    waitingReaders.add(subtask);
    assign();
  }

  private void assign() {
    if (!planned) {
      return;
    }
    // A reader that failed while it waited asks again when it is back.
    waitingReaders.retainAll(context.registeredReaders().keySet());
    for (int subtask : waitingReaders) {
      boolean unused =
          subtask > 0 && !spec.isBounded() && spec.others() == ReadSpec.OtherReaders.UNUSED;
      if (unassigned.isEmpty() || unused) {
        context.signalNoMoreSplits(subtask);
      } else {
        context.assignSplit(unassigned.remove(), subtask);
      }
    }
    waitingReaders.clear();
  }

  @Override
  public void addSplitsBack(List<QwpSplit> splits, int subtask) {
    unassigned.addAll(splits);
  }

  @Override
  public void addReader(int subtask) {
    // Readers ask for their splits.
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    return new EnumeratorState(planned, List.copyOf(unassigned));
  }

  @Override
  public void close() {
    closed = true;
    client.close();
  }
}
