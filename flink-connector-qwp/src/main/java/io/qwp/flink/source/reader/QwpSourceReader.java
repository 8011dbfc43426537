package io.qwp.flink.source.reader;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.TailPosition;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.flink.source.mapper.BatchMapper;
import io.qwp.flink.source.split.HistoryRead;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.ReadSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.base.source.reader.SourceReaderOptions;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;

/**
 * Reads splits over one connection, and asks for another whenever it has no time range left.
 *
 * <p>A fetcher thread receives batches and cuts them into steps. The task thread emits the steps,
 * and only what it has emitted counts for a checkpoint.
 */
@Internal
public final class QwpSourceReader<T>
    extends SingleThreadMultiplexSourceReaderBase<ScanStep, T, QwpSplit, SplitState> {
  private static final String NO_SPLIT = "none";
  private static final int CONTINUOUS_QUEUE_BATCHES = 16;

  private final QwpQueryClient client;
  private final ReaderMetrics metrics;
  private final boolean mayFinish;
  private final StepEmitter<T> emitter;

  /**
   * Finished history splits that were reported to the enumerator. The enumerator's checkpoint may
   * predate the report, so they stay in this reader's state until it answers the next split
   * request.
   */
  private final List<QwpSplit> reported = new ArrayList<>();

  private int ranges;
  private boolean idle;

  public QwpSourceReader(SourceReaderContext context, ReadSpec spec, BatchMapper<T> mapper) {
    this(context, spec, mapper, spec.newClient(), new ReaderMetrics(context.metricGroup()));
  }

  private QwpSourceReader(
      SourceReaderContext context,
      ReadSpec spec,
      BatchMapper<T> mapper,
      QwpQueryClient client,
      ReaderMetrics metrics) {
    this(context, spec, new StepEmitter<>(spec, mapper, metrics), client, metrics);
  }

  private QwpSourceReader(
      SourceReaderContext context,
      ReadSpec spec,
      StepEmitter<T> emitter,
      QwpQueryClient client,
      ReaderMetrics metrics) {
    super(
        () -> new QwpSplitReader(client, spec, metrics),
        emitter,
        configure(context, spec),
        context);
    this.emitter = emitter;
    this.client = client;
    this.metrics = metrics;
    this.mayFinish = spec.isBounded() || spec.others() == ReadSpec.OtherReaders.FINISH;
  }

  /** A longer queue keeps the task busy while a continuous read is between two queries. */
  private static Configuration configure(SourceReaderContext context, ReadSpec spec) {
    Configuration config = new Configuration(context.getConfiguration());
    if (!spec.isBounded() && !config.contains(SourceReaderOptions.ELEMENT_QUEUE_CAPACITY)) {
      config.set(SourceReaderOptions.ELEMENT_QUEUE_CAPACITY, CONTINUOUS_QUEUE_BATCHES);
    }
    return config;
  }

  @Override
  public void start() {
    requestSplitIfFree();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
    emitter.use(output);
    try {
      InputStatus status = super.pollNext(output);
      return status == InputStatus.END_OF_INPUT && !mayFinish ? stayIdle(output) : status;
    } catch (RuntimeException e) {
      // A restart would meet the same rows again, and endless restarts would hide the cause.
      throw ExceptionUtils.findThrowable(e, ScanException.class).isPresent()
          ? new SuppressRestartsException(e)
          : e;
    }
  }

  private InputStatus stayIdle(ReaderOutput<T> output) {
    if (!idle) {
      idle = true;
      // Flink goes on counting the last finished split as active until another is idle.
      output.createOutputForSplit(NO_SPLIT).markIdle();
      output.releaseOutputForSplit(NO_SPLIT);
      output.markIdle();
    }
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  protected SplitState initializedState(QwpSplit split) {
    ranges += split.isTail() ? 0 : 1;
    metrics.addPendingRows(split.rowsLeft());
    return new SplitState(split);
  }

  @Override
  protected QwpSplit toSplitType(String splitId, SplitState state) {
    return state.split;
  }

  @Override
  protected void onSplitFinished(Map<String, SplitState> finished) {
    ranges -= finished.size();
    finished.values().forEach(state -> metrics.addPendingRows(-state.split.rowsLeft()));
    for (SplitState state : finished.values()) {
      if (state.split.position() instanceof TailPosition) {
        context.sendSourceEventToCoordinator(new HistoryRead(state.split));
        reported.add(state.split);
      }
    }
    requestSplitIfFree();
  }

  @Override
  public void addSplits(List<QwpSplit> splits) {
    reported.clear();
    super.addSplits(splits);
  }

  @Override
  public void notifyNoMoreSplits() {
    reported.clear();
    super.notifyNoMoreSplits();
  }

  @Override
  public List<QwpSplit> snapshotState(long checkpointId) {
    List<QwpSplit> splits = new ArrayList<>(super.snapshotState(checkpointId));
    splits.addAll(reported);
    return splits;
  }

  private void requestSplitIfFree() {
    if (ranges == 0) {
      context.sendSplitRequest();
    }
  }

  @Override
  public void close() throws Exception {
    // Closing the client unblocks a fetcher that is waiting for the server.
    client.close();
    super.close();
  }
}
