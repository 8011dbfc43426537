package io.qwp.flink.source.reader;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.flink.source.mapper.BatchMapper;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.ReadSpec;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits a whole step in one turn of the task thread, so that no checkpoint falls inside it. The
 * emitter is the last owner of a step's batches.
 */
final class StepEmitter<T> implements RecordEmitter<ScanStep, T, SplitState> {
  private static final Logger LOG = LoggerFactory.getLogger(StepEmitter.class);
  private static final String FUTURE_ROWS = "future";

  private final BatchMapper<T> mapper;
  private final ReaderMetrics metrics;
  private final int timeIndex;
  private final @Nullable TimeColumn time;
  private final boolean watermarks;
  private final ReadSpec spec;
  private @Nullable ReaderOutput<T> outputs;
  private boolean warnedOfFuture;
  private RowKind kind = RowKind.UPDATE_AFTER;

  StepEmitter(ReadSpec spec, BatchMapper<T> mapper, ReaderMetrics metrics) {
    this.mapper = spec.isUpsert() ? asUpserts(mapper) : mapper;
    this.metrics = metrics;
    this.timeIndex = spec.scan().timeIndex();
    this.time = timeIndex < 0 ? null : spec.scan().relation().time().orElseThrow();
    this.watermarks = spec.watermarks();
    this.spec = spec;
  }

  /** Sets the row kind of records that have one, unless the mapper has already marked a delete. */
  private BatchMapper<T> asUpserts(BatchMapper<T> mapper) {
    return batch -> {
      IntFunction<T> records = mapper.forBatch(batch);
      return row -> {
        T record = records.apply(row);
        if (record instanceof RowData data && data.getRowKind() == RowKind.INSERT) {
          data.setRowKind(kind);
        } else if (record instanceof Row fields && fields.getKind() == RowKind.INSERT) {
          fields.setKind(kind);
        }
        return record;
      };
    };
  }

  /** Gives the emitter the reader's output, for the rows that do not go through their split's. */
  void use(ReaderOutput<T> readerOutput) {
    outputs = readerOutput;
  }

  @Override
  public void emitRecord(ScanStep step, SourceOutput<T> output, SplitState state) {
    kind = step.deletes() ? RowKind.DELETE : RowKind.UPDATE_AFTER;
    for (RowRun run : step.runs()) {
      if (time == null) {
        emit(run, output);
      } else if (state.split.isTail()) {
        emitLive(run, time, output);
      } else {
        emitWithTime(run, time, output);
      }
    }
    QwpSplit before = state.split;
    state.split = before.advance(step.next(), metrics.onEmitted(step));
    metrics.addPendingRows(state.split.rowsLeft() - before.rowsLeft());
    // Watermarks are broadcast to every channel, so emit at most one for each batch.
    if (watermarks
        && time != null
        && (step.runs().isEmpty() || step.runs().stream().anyMatch(RowRun::endsBatch))) {
      emitWatermark(time.toEpochMillis(step.next().time()) - 1, output, state);
    }
    step.release();
  }

  private void emit(RowRun run, SourceOutput<T> output) {
    IntFunction<T> records = mapper.forBatch(run.batch());
    for (int row = run.from(); row < run.to(); row++) {
      output.collect(records.apply(row));
    }
  }

  /**
   * Flink runs a watermark generator for each split. Rows dated in the future are emitted through a
   * temporary split, so that they do not advance the followed split's watermark.
   */
  private void emitLive(RowRun run, TimeColumn time, SourceOutput<T> output) {
    long futureFrom = spec.tail().futureFromMillis(System.currentTimeMillis());
    ColumnView times = run.batch().column(timeIndex);
    int future = run.to();
    while (future > run.from() && time.toEpochMillis(times.getLong(future - 1)) >= futureFrom) {
      future--;
    }
    emitWithTime(new RowRun(run.batch(), run.from(), future), time, output);
    if (future == run.to()) {
      return;
    }
    ReaderOutput<T> all = Objects.requireNonNull(outputs);
    emitWithTime(
        new RowRun(run.batch(), future, run.to()), time, all.createOutputForSplit(FUTURE_ROWS));
    all.releaseOutputForSplit(FUTURE_ROWS);
    metrics.onFutureRows(run.to() - future);
    if (!warnedOfFuture) {
      warnedOfFuture = true;
      LOG.warn(
          "A row of {} is dated {}. Rows in the future are delivered, but do not move the watermark."
              + " If the table's times always run ahead, set 'scan.clock-skew'.",
          spec.scan().relation(),
          time.toInstant(times.getLong(future)));
    }
  }

  private void emitWithTime(RowRun run, TimeColumn time, SourceOutput<T> output) {
    IntFunction<T> records = mapper.forBatch(run.batch());
    ColumnView times = run.batch().column(timeIndex);
    for (int row = run.from(); row < run.to(); row++) {
      output.collect(records.apply(row), time.toEpochMillis(TimeColumn.valueAt(times, row)));
    }
  }

  private void emitWatermark(long millis, SourceOutput<T> output, SplitState state) {
    if (millis > state.watermark) {
      state.watermark = millis;
      output.emitWatermark(new Watermark(millis));
    }
  }
}
