package io.qwp.flink.source.reader;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.scan.RowRun;
import io.qwp.client.table.scan.ScanStep;
import io.qwp.client.table.scan.TimeColumn;
import io.qwp.flink.source.mapper.BatchMapper;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.ReadSpec;
import java.util.function.IntFunction;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.jspecify.annotations.Nullable;

/**
 * Emits a whole step in one turn of the task thread, so that no checkpoint falls inside it. The
 * emitter is the last owner of a step's batches.
 */
final class StepEmitter<T> implements RecordEmitter<ScanStep, T, SplitState> {
  private final BatchMapper<T> mapper;
  private final ReaderMetrics metrics;
  private final int timeIndex;
  private final @Nullable TimeColumn time;
  private final boolean watermarks;

  StepEmitter(ReadSpec spec, BatchMapper<T> mapper, ReaderMetrics metrics) {
    this.mapper = mapper;
    this.metrics = metrics;
    this.timeIndex = spec.scan().timeIndex();
    this.time = timeIndex < 0 ? null : spec.scan().relation().time().orElseThrow();
    this.watermarks = spec.watermarks();
  }

  @Override
  public void emitRecord(ScanStep step, SourceOutput<T> output, SplitState state) {
    for (RowRun run : step.runs()) {
      if (time == null) {
        emit(run, output);
      } else {
        emitWithTime(run, time, output);
      }
    }
    QwpSplit before = state.split;
    state.split = before.advance(step.next(), metrics.onEmitted(step));
    metrics.addPendingRows(state.split.rowsLeft() - before.rowsLeft());
    // A watermark goes to every channel, so there is at most one for a batch.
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
